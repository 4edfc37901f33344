# The sampler under QEMU: its cost, how many of its stacks are right, and what a rebuild gains.
. "$(dirname "$0")/race.bash"
. "$ROOT/tests/fixtures/sampler/tools.sh"

printf '\n| Instructions a sample | M3 | M0 |\n|---|---|---|\n'
costs m3 >m3.costs
costs m0 | paste m3.costs - | awk '{ printf "| %d callers, %s | %d | %d |\n", $1, $2, $3, $6 }'

printf '\n| Stacks | Right | Short | Wrong |\n|---|---|---|---|\n'
while read -r program target board period flags; do
    sample "$program" BOARD="$board" SAMPLE_PERIOD="$period" FW_CFLAGS="$STB $flags" >/dev/null
    judge "$target" | awk -v job="$program, $target, $flags" '{
        printf "| %s | %d (%.1f%%) | %d | %d |\n", job, $1, 100 * $1 / ($1 + $3 + $5), $3, $5 }'
done <<END
png m3 mps2-an385 4000 -O2 -DROUNDS=3
assorted m3 mps2-an385 4000 -O2
assorted m3 mps2-an385 4000 -Oz
assorted m0 microbit 16000 -Os
END

printf '\n| Instructions | No profile | Contexts | Flat |\n|---|---|---|---|\n'
for path in {text,png,assorted,../device/{images,rectangles,tables}}:{-Os,-O2}; do
    job=${path##*/}
    counts=$(rebuild "${path%:*}" "${path#*:}")
    echo "${job/:/ } $counts"
done | awk '
    {
        printf "| %s, %s | %d | %d (%+.1f%%) | %d (%+.1f%%) |\n",
            $1, $2, $3, $4, 100 * ($4 / $3 - 1), $5, 100 * ($5 / $3 - 1)
        rows[$2]++; contexts[$2] += log($4 / $3); flat[$2] += log($5 / $3)
    }
    END {
        for (level in rows)
            printf "| Geometric mean, %s | | %+.1f%% | %+.1f%% |\n", level,
                100 * (exp(contexts[level] / rows[level]) - 1), 100 * (exp(flat[level] / rows[level]) - 1)
    }'
