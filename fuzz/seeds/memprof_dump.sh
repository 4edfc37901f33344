# Dumps of versions 2, 4 and 5, each followed by its program's debug info.
# The C++ library is left out, since its reserve has a vast histogram.
bash -e <<'END'
. "$ROOT/tests/fixtures/dumps/record.sh"
seed() {
    llvm-objcopy-22 --only-keep-debug app
    llvm-objcopy-22 --strip-all --keep-section='.debug_*' app
    cat app.raw app >"$1"
    rm app app.raw
}
record app 16 -nostdlib++; seed version-2
record app 19 -nostdlib++ $HISTOGRAM_FLAGS; seed version-4
record app 22 -nostdlib++; cat app.raw app.raw >joined; seed version-5
END
