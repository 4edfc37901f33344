# Instrumentation profiles of googletest's own tests, beside llvm-profdata on default threads.
. "$(dirname "$0")/race.bash"
. "$ROOT/tests/bench/instr_race.bash"
. "$ROOT/tests/bench/instr_inputs.bash"

tests="googletest, $(functions base.profdata)"
heading
merge_race "merge 200 coverage files, $tests" coverage
merge_race "merge 400 IR PGO files with value profiles, googletest" pgo
merge_race "merge 60 indexed files, googletest" indexed
merge_race "merge raw files of $(ls programs | wc -l) programs that share functions" programs
merge_race "merge one raw file, $tests" coverage/0.profraw
print_race "\`show --all-functions --counts\`, $tests" 'show --all-functions --counts base.profdata'
print_race "\`overlap\`, $tests" 'overlap base.profdata test.profdata'
race_in_process "$tests" base.profdata coverage/0.profraw
race_in_process "googletest, $(functions indexed/0.profdata)" indexed/0.profdata

printf '\n| IR PGO inputs | Time | Memory |\n|---|---|---|\n'
for count in 1000 100000; do
    awk -v count=$count 'BEGIN { while (count--) print "pgo/" count % 400 ".profraw" }' >list
    /usr/bin/time -f '%e %M' profcodec merge -f list -o output 2>&1 |
        awk -v count=$count '{ printf "| %d | %.2f s | %.0f MiB |\n", count, $1, $2 / 1024 }'
done
