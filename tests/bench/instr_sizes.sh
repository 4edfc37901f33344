# Every command on counters, on programs of three sizes. The smallest is profcodec itself, whose C
# names are short. The others are generated, with the names of the functions in LLVM's libraries.
. "$(dirname "$0")/race.bash"
. "$ROOT/tests/bench/instr_race.bash"

# generate COUNT: a program whose functions loop, branch and call through a table.
generate() {
    llvm-nm-22 -j --defined-only "$(llvm-config-22 --libdir)"/libLLVM*.a 2>/dev/null |
        awk -v count="$1" '
        BEGIN { print "typedef unsigned step(unsigned); extern step *steps[];" }
        /^_Z[A-Za-z0-9_]*$/ && n < count && !seen[$0]++ {
            printf "step f%d __asm__(\"%s\"); unsigned f%d(unsigned x) {", n, $0, n
            for (i = int(rand() ^ 4 * 8); i > 0; i--) printf "if (x & %d) x += %d;", 2 ^ i, i
            if (rand() < 0.05) printf "if (x %% 3 == 0) x = steps[x %% %d](x / 3 + 1);", n + 1
            print "return x; }"
            n++
        }
        END {
            print "step *steps[] = {"
            for (i = 0; i < n; i++) print "f" i ","
            print "}; int atoi(const char *); int main(int argc, char **argv) {"
            print "for (unsigned i = 0, x = atoi(argv[1]); i < " n "; i++, x = x * 69069 + 1)"
            print "steps[(x >> 8) % (i + 1)](x >> 4); }"
        }'
}

run_generated() { "$1" "$2"; }
run_profcodec() {
    local verbs=(check show merge 'merge --text' 'show --all-functions --counts')
    "$1" ${verbs[$2 % 5]} "$ROOT/tests/fixtures/instr/everything.proftext" >/dev/null
}

# make_runs NAME RUNNER RUNS ARGUMENT...: leaves the folder NAME, with raw and indexed files.
make_runs() {
    local name=$1 runner=$2 runs=$3 run
    mkdir -p "$name"/{raw,indexed}
    clang-22 -w -fuse-ld=lld -fprofile-generate "${@:4}" -o "$name/program"
    for ((run = 0; run < runs; run++)); do
        LLVM_PROFILE_FILE=$name/raw/$run $runner "$name/program" $run
        profcodec merge "$name/raw/$run" -o "$name/indexed/$run"
    done
    profcodec merge --text "$name/raw" -o "$name/text"
}

if [ ! -f inputs.done ]; then
    make_runs small run_profcodec 60 -D_GNU_SOURCE -I"$ROOT"/{include,src,port} \
        $(find "$ROOT/src" "$ROOT/port/posix" -name '*.c')
    generate 12000 >usual.c
    make_runs usual run_generated 60 usual.c
    generate 120000 >large.c
    make_runs large run_generated 10 large.c
    for kind in binary debug-info; do
        clang-22 -w -fuse-ld=lld -g -fprofile-instr-generate -mllvm -profile-correlate=$kind usual.c \
            -o $kind.program
        for run in {0..19}; do LLVM_PROFILE_FILE=$kind/$run ./$kind.program $run; done
    done
    touch inputs.done
fi

heading
for size in small usual large; do
    of=$(functions $size/indexed/0)
    count=$(ls $size/raw | wc -l)
    merge_race "merge $count raw files, $of" $size/raw
    merge_race "merge $count indexed files, $of" $size/indexed
    merge_race "merge one raw file, \`--sparse\`, $of" $size/raw/0 --sparse
    merge_race "indexed to text, $of" $size/indexed/0 --text
    merge_race "text to indexed, $of" $size/text
    print_race "\`show --detailed-summary\`, $of" "show --detailed-summary $size/indexed/0"
    print_race "\`show\` of all counts and call targets in a raw file, $of" \
        "show --all-functions --counts --ic-targets $size/raw/0"
    print_race "\`overlap\`, $of" "overlap $size/indexed/0 $size/indexed/1"
    race_in_process "$of" $size/indexed/0 $size/raw/0
done
of=$(functions usual/indexed/0)
merge_race "merge 20 raw files with \`--binary-file\`, $of" binary --binary-file=binary.program
merge_race "merge 20 raw files with \`--debug-info\`, $of" debug-info --debug-info=debug-info.program
