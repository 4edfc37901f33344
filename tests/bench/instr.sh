# Instrumentation profiles of googletest's own tests, beside llvm-profdata on default threads.
. "$(dirname "$0")/race.bash"
. "$ROOT/tests/bench/instr_inputs.bash"

# Replacing a file makes ext4 write it out at once, which would time the disk.
PREPARE='rm -f output'

megabytes() { du -cb "$@" | awk 'END { printf "%.0f MB", $1 / 1e6 }'; }
functions() { llvm-profdata-22 show "$1" | awk '/^Total functions/ { print $3 " functions" }'; }

# merge_race JOB INPUT
merge_race() {
    race "$1, $(megabytes "$2")" {profcodec,llvm-profdata-22}" merge $2 -o output"
    llvm-profdata-22 merge -j 1 $(find "$2" -type f | LC_ALL=C sort) -o output
    profcodec merge "$2" | cmp - output
}

# print_race JOB ARGUMENTS
print_race() {
    race "$1" {profcodec,llvm-profdata-22}" $2 -o output"
    profcodec $2 | cmp - output
}

heading "Instrumentation profiles"
merge_race "200 coverage files of $(functions coverage/0.profraw)" coverage
merge_race "400 IR PGO files with value profiles" pgo
merge_race "60 indexed files" indexed
merge_race "Raw files of $(ls programs | wc -l) programs that share functions" programs
merge_race "One raw file" coverage/0.profraw
print_race '`show --all-functions --counts`' 'show --all-functions --counts base.profdata'
print_race '`overlap`' 'overlap base.profdata test.profdata'

clang++-22 -O2 -w -I"$ROOT/include" $(llvm-config-22 --cxxflags) "$ROOT/tests/bench/instr_look_up.cpp" \
    "$BUILD/libprofcodec.a" $(llvm-config-22 --ldflags --libs) -o look_up
printf '\n| Look-up | `pfc_instr_find` | `pfc_instr_find_each` | `getFunctionCounts` |\n'
printf '|---|---|---|---|\n'
for file in base.profdata indexed/0.profdata; do
    ./look_up $file | awk -v job="Among $(functions $file)" '{
        printf "| %s | %d ns, %.1fx | %d ns, %.1fx | %d ns |\n", job, $1, $3 / $1, $2, $3 / $2, $3 }'
done

printf '\n| IR PGO inputs | Time | Memory |\n|---|---|---|\n'
for count in 1000 100000; do
    awk -v count=$count 'BEGIN { while (count--) print "pgo/" count % 400 ".profraw" }' >list
    /usr/bin/time -f '%e %M' profcodec merge -f list -o output 2>&1 |
        awk -v count=$count '{ printf "| %d | %.2f s | %.0f MiB |\n", count, $1, $2 / 1024 }'
done
