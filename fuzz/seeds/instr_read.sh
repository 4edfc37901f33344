. "$ROOT/fuzz/seeds/instr.inc"
run_each_kind
by_hand
cat values.1 relative.2 >parts

clang-22 -fuse-ld=lld -fprofile-generate -ftemporal-profile "$fixtures/program.c" -o program
LLVM_PROFILE_FILE=temporal ./program
rm program
cp "$fixtures/everything.proftext" .
{
    printf '%s\n' :ir f 1 1 1 1 1 1 256
    seq 256 | sed 's/.*/&:&/'
} >crowded.proftext
for release in 8 15 16 17 18 19 22 23; do
    profcodec merge --keep-vtable-symbols --llvm=$release everything.proftext -o indexed-$release \
        2>/dev/null
done
profcodec merge --keep-vtable-symbols vtables.1 -o indexed-ids
