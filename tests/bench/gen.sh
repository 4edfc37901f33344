# `profcodec gen` beside llvm-profgen, on deep stacks and on a long, shallow, repetitive trace, and
# then on ten times the deep samples under one --memory-limit.
. "$(dirname "$0")/race.bash"
. "$ROOT/tests/fixtures/gen/programs.sh"

LIMIT_MIB=32

# trace NAME PROGRAM ARGUMENTS: makes NAME.perf, once.
trace() {
    local name=$1
    shift
    [ -f "$name.perf" ] || { trace_of "$@" >partial && mv partial "$name.perf"; }
}

samples_in() {
    grep -c '^ 0x' "$1.perf"
}

as_text() {
    profcodec merge --sample --text "$1" -o - | grep -vF '!Attributes'
}

# duel JOB PROGRAM TRACE FLAGS: also requires the same profile from both.
duel() {
    local flags="--binary $2 --perfscript $3.perf $4"
    race "$1, $(samples_in "$3") samples" "profcodec gen $flags -o ours" \
        "llvm-profgen-22 $PLAIN $UNNESTED $UNMERGED $flags -o theirs"
    cmp <(as_text ours) <(as_text theirs)
    rm ours theirs
}

# The sum of all ranges' counts.
range_total() {
    profcodec gen "$@" --skip-symbolization -o - 2>/dev/null |
        awk -F: '/^ *[0-9a-f]+-[0-9a-f]+:/ { sum += $2 } END { print sum }'
}

for mode in probe line; do
    [ -f maze-$mode ] || build_program maze-$mode maze.c $mode
    [ -f trees-$mode ] || build_program trees-$mode trees.cpp $mode
    trace deep-$mode maze-$mode 104 12
    trace deeper-$mode maze-$mode 104 120
    trace short-$mode trees-$mode
    [ -f long-$mode.perf ] || for _ in $(seq 250); do cat short-$mode.perf; done >long-$mode.perf
done

heading "gen"
for mode in probe line; do
    duel "Stacks 100 deep, by $mode" maze-$mode deep-$mode
    duel "Shallow and repetitive, by $mode" trees-$mode long-$mode
done
duel "Shallow, without contexts" trees-line long-line --ignore-stack-samples

printf '\n| gen --memory-limit %sM | Time | Memory | Without a limit | Folded | Counts lost |\n' $LIMIT_MIB
echo '|---|---|---|---|---|---|'
for input in {deep,deeper}-{probe,line}; do
    flags="--binary maze-${input#*-} --perfscript $input.perf"
    free=$(measure "profcodec gen $flags -o /dev/null")
    bound=$(measure "profcodec gen $flags -o /dev/null --memory-limit ${LIMIT_MIB}M")
    folded=$(grep -o '[0-9.]*%' .stderr || echo 0%)
    lost=$(($(range_total $flags --csprof-max-context-depth=0) - $(range_total $flags --memory-limit ${LIMIT_MIB}M)))
    echo "$bound $free $folded $lost" | awk -v job="By ${input#*-}, $(samples_in $input) samples" '{
        printf "| %s | %.3f s | %.0f MiB | %.3f s, %.0f MiB | %s | %d |\n", job, $1, $2, $3, $4, $5, $6 }'
done
