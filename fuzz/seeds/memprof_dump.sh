# Dumps of versions 1, 2, 4 and 5, each followed by its program's debug info.
# The C++ library is left out, since its reserve has a vast histogram.
bash -e <<'END'
. "$ROOT/tests/fixtures/dumps/record.sh"
seed() {
    llvm-objcopy-22 --only-keep-debug app
    llvm-objcopy-22 --strip-all --keep-section='.debug_*' app
    cat app.raw app >"$1"
    rm app app.raw
}
record app 15 -nostdlib++; seed version-1
record app 16 -nostdlib++; seed version-2
record app 19 -nostdlib++ $HISTOGRAM_FLAGS; seed version-4
record app 22 -nostdlib++ -Wl,-z,noseparate-code; cat app.raw app.raw >twice; seed version-5
{ cat twice; tail -c +$(($(wc -c <twice) / 2 + 1)) version-5; } >joined; rm twice

# No clang here writes version 3. This has a segment, a block of zeros and its stack, and no program.
words() { for word; do printf "\\x$(printf %x $((word % 256)))\\x$((word / 256))\\0\\0\\0\\0\\0\\0"; done; }
{
    head -c 8 version-5; words 3 304 48 120 272 1 16 32 0 1 7 0 0 0 1 7
    head -c 136 /dev/zero; words 1 7 1 20
} >version-3
END
