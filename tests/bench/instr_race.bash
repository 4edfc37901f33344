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

# race_in_process SUBJECT INDEXED [RAW]
race_in_process() { library_race "Counters library: %s, $1" "${@:2}"; }
link_library instr
