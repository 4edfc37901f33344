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

# race JOB OURS THEIRS: prints one row of a Markdown table. The two take turns up to four times while
# the race is short, so that neither has all its runs in one of the machine's slow moments.
race() {
    local turn ours theirs turns= end=$((SECONDS + 4))
    for ((turn = 0; turn < 4 && SECONDS < end; turn++)); do
        ours=$(measure "$2")
        theirs=$(measure "$3")
        turns+="$ours $theirs"$'\n'
    done
    printf %s "$turns" | awk -v job="$1" '
        NR == 1 || $1 < ours { ours = $1 }
        NR == 1 || $3 < theirs { theirs = $3 }
        END { printf "| %s | %.3f s, %.0f MiB | %.3f s, %.0f MiB | %.1fx | 1/%.1f |\n",
            job, ours, $2, theirs, $4, theirs / ours, $4 / $2 }'
}

# alone JOB COMMAND: a row for a job that LLVM cannot do.
alone() {
    measure "$2" | awk -v job="$1" '{ printf "| %s | %.3f s, %.0f MiB | | | |\n", job, $1, $2 }'
}

# link_library NAME: makes ./library of NAME_library.cpp, with our library and LLVM's.
link_library() {
    local source=$ROOT/tests/bench/$1_library.cpp
    [ -f library.o ] && [ -z "$(find "$source" "${source%/*}/race.h" "$ROOT/include" -newer library.o)" ] ||
        clang++-22 -O2 -w -I"$ROOT/include" $(llvm-config-22 --cxxflags) -c "$source" -o library.o
    clang++-22 -fuse-ld=lld library.o "$BUILD/libprofcodec.a" $(llvm-config-22 --ldflags --libs) -o library
}

# library_race JOB ARGUMENT...: a row for each race that ./library runs. Its name replaces %s in JOB.
library_race() {
    ./library "${@:2}" | while read -r ours theirs name; do
        awk -v job="${1/\%s/$name}" -v ours="$ours" -v theirs="$theirs" 'BEGIN {
            format = ours < 1e-4 ? "%.0f ns" : "%.2f ms"; scale = ours < 1e-4 ? 1e9 : 1e3
            printf "| %s | " format " | " format " | %.1fx | |\n",
                job, ours * scale, theirs * scale, theirs / ours }'
    done
}

heading() {
    printf '\n| Job | profcodec | LLVM 22 | Speed | Memory |\n|---|---|---|---|---|\n'
}
