# Raw MemProf dumps, the symbolizer and the matcher, on a small program and on googletest's own tests.
# Every result is compared with LLVM's before it is timed.
. "$(dirname "$0")/race.bash"
. "$ROOT/tests/fixtures/dumps/record.sh"
. "$ROOT/tests/fixtures/symbolize/agree.sh"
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

heading "Raw dumps"
for name in small tests; do
    input="$name.raw --profiled-binary $name"
    for version in 2 3 4; do
        same_bytes $name --memprof-version=$version
        merge="merge $input --memprof-version=$version -o $name.profdata"
        race "$name: merge to V$version" "profcodec $merge" "llvm-profdata-22 $merge"
    done
    same_text $name
    race "$name: show --memory" "profcodec show --memory $input" "llvm-profdata-22 show --memory $input"
done

heading "Symbolizing and matching"
agree other
race "symbolize all $(wc -l <other.addresses) instructions" \
    "$BUILD/tests/bench/symbolize other <other.addresses" \
    "llvm-symbolizer-22 --verbose --no-demangle --obj other.bare <other.addresses"
match="profcodec match tests.profdata --binary-file other --print-match-info"
opt="opt-22 '-passes=memprof-use<profile-filename=tests.profdata>' -memprof-print-match-info"
bash -c "$opt -disable-output other.bc" 2>&1 | grep context >expected
$match | cmp expected -
race "match $(wc -l <expected) contexts: from ELF, and opt from bitcode" "$match" \
    "$opt -disable-output other.bc"
