# `report` beside `merge`, on 500,000 allocation contexts that clang's MemProf runtime recorded, and
# on a sample profile of the same stacks.
. "$(dirname "$0")/race.bash"

# Each run goes down a seeded path of 8 to 23 calls among 400 functions, of which each has four
# callees, the first the likeliest.
program() {
    awk -v contexts="$1" 'BEGIN {
        print "#include <stdlib.h>\nunsigned long long path; void *volatile block;"
        for (f = 0; f < 400; f++) printf "void step_%d_of_the_walk(int depth);\n", f
        for (f = 0; f < 400; f++) {
            printf "void step_%d_of_the_walk(int depth) {\n", f
            print "  path = path * 6364136223846793005ULL + 1442695040888963407ULL;"
            print "  if (depth == 0) { free(block = malloc(8 + (path >> 56))); return; }"
            for (c = 0; c < 4; c++)
                printf "  %s (path >> 60 < %d) step_%d_of_the_walk(depth - 1);\n",
                    c ? "else if" : "if", c < 3 ? 7 + 3 * c : 16, (f * 37 + c * 101 + 1) % 400
            print "}"
        }
        printf "int main(void) { for (int i = 0; i < %d; i++) step_0_of_the_walk(8 + i %% 16); }\n",
            contexts
    }'
}

record() {
    [ -f "$1.profdata" ] && return
    program "$2" >"$1.c"
    clang-22 -g -O0 -fmemory-profile -fno-omit-frame-pointer -no-pie -Wl,--build-id "$1.c" -o "$1"
    MEMPROF_OPTIONS=log_path=stdout "./$1" >"$1.raw"
    profcodec merge "$1.raw" --binary-file "$1" --memprof-random-hotness \
        --memprof-random-hotness-seed=1 -o "$1.profdata" 2>/dev/null
    rm "$1.raw"
}

# Each of the heap's stacks of functions becomes a calling context with two lines.
sample() {
    [ -f "$1.prof" ] && return
    profcodec report "$1.profdata" --binary-file "$1" --format=folded |
        awk '{ gsub(/;/, ":3 @ ", $1); printf "[%s]:%d:1\n 1: %d\n 2: 1\n", $1, $2 + 1, $2 }' |
        profcodec merge - -o "$1.prof"
}

# compare TITLE PROFILE [FLAG...]
compare() {
    local merge seconds mib
    printf '\n| %s | Time | Memory | Of merge | Output |\n|---|---|---|---|---|\n' "$1"
    for output in merged table.txt graph.svg stacks.folded pprof.pb pprof.pb.gz; do
        local command="report ${*:2}"
        [ $output != merged ] || command="merge $2"
        read -r seconds mib < <(measure "profcodec $command -o $output")
        merge=${merge:-$seconds}
        awk -v job="${command%% *} -o $output" "BEGIN {
            printf \"| %s | %.3f s | %.0f MiB | %.2fx | %.0f KiB |\\n\",
                job, $seconds, $mib, $seconds / $merge, $(wc -c <$output) / 1024 }"
    done
}

record small 51000
record large 525000
sample large
compare '50,000 heap contexts' small.profdata --binary-file small
compare '500,000 heap contexts' large.profdata --binary-file large
compare '500,000 sample contexts' large.prof
