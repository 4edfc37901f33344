# Instrumentation profiles of googletest's own tests, beside llvm-profdata on default threads.
. "$(dirname "$0")/race.bash"
. "$ROOT/tests/bench/instr_inputs.bash"

megabytes() { du -cb "$@" | awk 'END { printf "%.0f MB", $1 / 1e6 }'; }
functions() { llvm-profdata-22 show "$1" | awk '/^Total functions/ { print $3 " functions" }'; }

# merge_race JOB FOLDER
merge_race() {
    race "$1, $(megabytes "$2")" "profcodec merge $2 -o ours" "llvm-profdata-22 merge $2 -o theirs"
    llvm-profdata-22 merge -j 1 $(find "$2" -type f | LC_ALL=C sort) -o theirs
    cmp ours theirs
}

# print_race JOB ARGUMENTS
print_race() {
    race "$1" "profcodec $2 -o ours" "llvm-profdata-22 $2 -o theirs"
    cmp ours theirs
}

heading "Instrumentation profiles"
merge_race "200 coverage files of $(functions coverage/0.profraw)" coverage
merge_race "400 IR PGO files with value profiles" pgo
merge_race "60 indexed files" indexed
merge_race "Raw files of $(ls programs | wc -l) programs that share functions" programs
merge_race "One raw file" coverage/0.profraw
print_race '`show --all-functions --counts`' 'show --all-functions --counts base.profdata'
print_race '`overlap`' 'overlap base.profdata test.profdata'
