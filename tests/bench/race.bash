# Sourced by each benchmark script. It runs in a folder of its own, which is kept, so that inputs
# are made only once.
set -eo pipefail
ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
BUILD=${BUILD:-$ROOT/build}
PATH=$BUILD:$PATH
mkdir -p "$BUILD/bench/$(basename "$0" .sh)"
cd "$BUILD/bench/$(basename "$0" .sh)"

# measure COMMAND: prints the best wall time in seconds and the peak memory in MiB. The run that
# measures memory warms the cache; it is the only one if it takes over five seconds.
# $PREPARE, if set, runs untimed before each of the others.
measure() {
    /usr/bin/time -f '%e %M' -o .time bash -c "exec $1" >/dev/null 2>.stderr ||
        { cat .stderr >&2 && return 1; }
    local seconds kib
    read -r seconds kib <.time
    if [ "${seconds%.*}" -lt 5 ]; then
        # Subtracting a shell's start-up would swamp a job of a millisecond.
        local shell=none
        [[ $1$PREPARE != *[\<\>\|\*\;\$]* ]] || shell=bash
        hyperfine -S $shell -p "${PREPARE:-true}" -r $((${seconds%.*} ? 2 : 7)) --export-csv .csv "$1" \
            >/dev/null 2>&1
        seconds=$(awk -F, 'END { print $(NF - 1) }' .csv)
    fi
    echo "$seconds $kib" | awk '{ print $1, $2 / 1024 }'
}

# race JOB OURS THEIRS: prints one row of a Markdown table.
race() {
    local ours theirs
    ours=$(measure "$2")
    theirs=$(measure "$3")
    echo "$ours $theirs" | awk -v job="$1" '{
        printf "| %s | %.3f s, %.0f MiB | %.3f s, %.0f MiB | %.1fx | 1/%.1f |\n",
            job, $1, $2, $3, $4, $3 / $1, $4 / $2 }'
}

# heading TITLE: starts a table.
heading() {
    printf '\n| %s | profcodec | LLVM 22 | Speed | Memory |\n|---|---|---|---|---|\n' "$1"
}
