# Sourced by the benchmarks of counters. Each race also checks that the two tools agree.

# Replacing a file makes ext4 write it out at once, which would time the disk.
PREPARE='rm -f output'

megabytes() { du -cb "$@" | awk 'END { printf "%.*f MB", ($1 < 1e7) + 2 * ($1 < 1e5), $1 / 1e6 }'; }
functions() { profcodec show "$1" | awk '/^Total functions/ { print $3 " functions" }'; }

# merge_race JOB INPUT [FLAGS]. On several threads LLVM's bytes vary, so they are taken from one.
merge_race() {
    race "Counters: $1, $(megabytes "$2")" {profcodec,llvm-profdata-22}" merge $3 $2 -o output"
    [ -f "$2" ] || llvm-profdata-22 merge -j 1 $3 $(find "$2" -type f | LC_ALL=C sort) -o output
    profcodec merge $3 "$2" | cmp - output
}

# print_race JOB ARGUMENTS
print_race() {
    race "Counters: $1" {profcodec,llvm-profdata-22}" $2 -o output"
    profcodec $2 | cmp - output
}

# library_race SUBJECT INDEXED [RAW]: times are for one function.
library_race() {
    local program=$BUILD/bench/instr_library source=$ROOT/tests/bench/instr_library.cpp
    [ "$program.o" -nt "$source" ] && [ "$program.o" -nt "$ROOT/include/profcodec/instr.h" ] ||
        clang++-22 -O2 -w -I"$ROOT/include" $(llvm-config-22 --cxxflags) -c "$source" -o "$program.o"
    clang++-22 -fuse-ld=lld "$program.o" "$BUILD/libprofcodec.a" \
        $(llvm-config-22 --ldflags --libs) -o "$program"
    "$program" "${@:2}" | while read -r ours theirs job; do
        awk -v job="$job, $1" -v ours="$ours" -v theirs="$theirs" 'BEGIN {
            printf "| Counters: %s | %.0f ns | %.0f ns | %.1fx | |\n", job, ours, theirs, theirs / ours }'
    done
}
