# `profcodec gen` beside llvm-profgen on stacks 100 deep, and then on ten times the samples under one
# --memory-limit.
. "$(dirname "$0")/gen.bash"

LIMIT_MIB=32

# The sum of all ranges' counts.
range_total() {
    profcodec gen "$@" --skip-symbolization -o - 2>/dev/null |
        awk -F: '/^ *[0-9a-f]+-[0-9a-f]+:/ { sum += $2 } END { print sum }'
}

for mode in probe line; do
    [ -f maze-$mode ] || build_program maze-$mode maze.c $mode
    trace deep-$mode maze-$mode 104 12
    trace deeper-$mode maze-$mode 104 120
done

heading
for mode in probe line; do duel_on "stacks 100 deep, by $mode" maze-$mode deep-$mode; done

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
