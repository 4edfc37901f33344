# What the benchmarks of `profcodec gen` share.
. "$(dirname "$0")/race.bash"
. "$ROOT/tests/fixtures/gen/programs.sh"

# trace NAME PROGRAM ARGUMENTS: makes NAME.perf, once.
trace() {
    local name=$1
    shift
    [ -f "$name.perf" ] || { trace_of "$@" >partial && mv partial "$name.perf"; }
}

samples_in() {
    grep -c '^ 0x' "$1.perf"
}

# as_text FILE FLAGS: an output that was made with those flags.
as_text() {
    [[ $2 != *skip-symbolization* ]] || { cat "$1" && return; }
    profcodec merge --sample --text "$1" -o - | grep -vF '!Attributes'
}

# duel JOB FLAGS: a race that also requires the same output from both.
duel() {
    race "gen: $1" "profcodec gen $2 -o ours" \
        "llvm-profgen-22 $PLAIN $UNNESTED $UNMERGED $2 -o theirs"
    cmp <(as_text ours "$2") <(as_text theirs "$2")
    rm ours theirs
}

# duel_on JOB PROGRAM TRACE [FLAGS]
duel_on() {
    duel "$1, $(samples_in "$3") samples" "--binary $2 --perfscript $3.perf $4"
}
