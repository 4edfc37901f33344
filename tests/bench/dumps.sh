# Raw MemProf dumps and the matcher, on a small program, googletest's own tests and patterns.cpp.
# Results are compared with LLVM's.
. "$(dirname "$0")/race.bash"
. "$ROOT/tests/fixtures/dumps/record.sh"
GOOGLETEST=/usr/src/googletest/googletest
INCLUDES="-I$GOOGLETEST -I$GOOGLETEST/include"

[ -f small.raw ] || record small 22
if [ ! -f tests.raw ]; then
    clang++-22 -O1 $MEMPROF_FLAGS $INCLUDES -fuse-ld=lld -Wl,--build-id -o tests \
        $GOOGLETEST/src/gtest-all.cc $GOOGLETEST/src/gtest_main.cc $GOOGLETEST/test/gtest_all_test.cc
    # Some of them print, and some fail outside their own build system.
    MEMPROF_OPTIONS=log_path=$PWD/run ./tests --gtest_filter='-*Death*' >/dev/null 2>&1 || true
    mv "$(ls -S run.* | head -n 1)" tests.raw
    rm -f run.*
fi
# Another program, optimized further, to which only part of that profile applies.
if [ ! -f other ]; then
    printf '#include "%s"\n' src/gtest-all.cc src/gtest_main.cc test/googletest-port-test.cc |
        clang++-22 -O2 $DEBUG_FLAGS $INCLUDES -xc++ - -c -emit-llvm -o other.bc
    clang++-22 -O2 -Xclang -disable-llvm-passes other.bc -o other
fi

[ -f patterns ] || build_patterns
[ -f patterns.raw ] || run_patterns 1 25000 >patterns.raw

heading
for name in small tests patterns; do
    input="$name.raw --profiled-binary $name"
    size="$(profcodec check $name.raw | awk '/stacks/ { print $2 }') stacks"
    # LLVM takes too long on the largest to be asked more than once.
    for version in $([ $name = patterns ] && echo 3 || echo 2 3 4); do
        merge="merge $input --memprof-version=$version -o"
        race "Heap dump: merge to V$version, $size" "profcodec $merge ours" \
            "llvm-profdata-22 $merge $name.profdata"
        cmp ours $name.profdata
    done
    [ $name != patterns ] || break
    same_text $name
    race "Heap dump: show, $size" "profcodec show --memory $input" "llvm-profdata-22 show --memory $input"
done

match="profcodec match tests.profdata --binary-file other --print-match-info"
opt="opt-22 '-passes=memprof-use<profile-filename=tests.profdata>' -memprof-print-match-info"
bash -c "$opt -disable-output other.bc" 2>&1 | grep context >expected
$match | cmp expected -
race "MemProf: match from ELF, and opt from bitcode, $(wc -l <expected) contexts" "$match" \
    "$opt -disable-output other.bc"
