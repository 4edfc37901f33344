# `report` beside `merge`, on 500,000 allocation contexts that clang's MemProf runtime recorded, on a
# sample profile of the same stacks, and on googletest's heap, where the program's DWARF outweighs
# the profile. LLVM has no such command.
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

# compare INPUT OUTPUTS PROFILE [FLAG...]
compare() {
    local merge seconds mib
    read -r merge mib < <(measure "profcodec merge $3 -o merged")
    for output in $2; do
        read -r seconds mib < <(measure "profcodec report ${*:3} -o report.$output")
        awk -v job="Report: $1 as .$output" "BEGIN {
            printf \"| %s (%.2f times merge's time) | %.3f s, %.0f MiB | | | |\\n\",
                job, $seconds / $merge, $seconds, $mib }"
    done
}

record tiny 500
record small 51000
record large 525000
sample large
[ -f ../dumps/tests.raw ] || bash "$ROOT/tests/bench/dumps.sh" >/dev/null
profcodec merge ../dumps/tests.raw --binary-file ../dumps/tests -o googletest.profdata

heading
compare '500 heap contexts' svg tiny.profdata --binary-file tiny
compare '50,000 heap contexts' 'txt svg folded pb.gz' small.profdata --binary-file small
compare '500,000 heap contexts' 'txt svg folded pb.gz' large.profdata --binary-file large
compare '500,000 sample contexts' 'svg pb.gz' large.prof
compare "googletest's heap" 'txt svg' googletest.profdata --binary-file ../dumps/tests
