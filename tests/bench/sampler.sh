# The sampler under QEMU: its cost, how many of its stacks are right, and what a rebuild gains.
. "$(dirname "$0")/race.bash"
. "$ROOT/tests/fixtures/sampler/tools.sh"
make -s -C "$ROOT" BUILD="$BUILD" "$BUILD"/{m0,m3}/{cc,run}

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
    rebuild "${path%:*}" "${path#*:}" | awk -v job="${job/:/, }" '{
        printf "| %s | %d | %d (%+.1f%%) | %d (%+.1f%%) |\n",
            job, $1, $2, 100 * ($2 / $1 - 1), $3, 100 * ($3 / $1 - 1) }'
done
