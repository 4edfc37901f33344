. "$ROOT/fuzz/seeds/instr.inc"
run_each_kind

clang-22 -fuse-ld=lld -fprofile-generate -ftemporal-profile "$fixtures/program.c" -o program
LLVM_PROFILE_FILE=temporal ./program
rm program
cp "$fixtures/everything.proftext" .
for release in 8 18 22 23; do
    profcodec merge --keep-vtable-symbols --llvm=$release everything.proftext -o indexed-$release \
        2>/dev/null
done
