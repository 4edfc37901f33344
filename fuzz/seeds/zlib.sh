# The name blocks that clang writes for some of our own sources.
for source in base/sort base/cursor coding/inflate; do
    clang-22 -c -fprofile-instr-generate -I"$ROOT/src" -I"$ROOT/include" "$ROOT/src/$source.c" -o object
    llvm-objcopy-22 --dump-section "__llvm_prf_names=${source#*/}" object
done
rm object
