. "$ROOT/fuzz/seeds/instr.inc"
for width in 32 64; do
    clang-22 -m$width -fuse-ld=lld -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc \
        -mllvm -profile-correlate=binary -Wl,--build-id "$fixtures/program.c" \
        -o program
    LLVM_PROFILE_FILE=raw ./program
    # Without its code the program is small enough to mutate.
    llvm-objcopy-22 --only-keep-debug --strip-all --keep-section='__llvm_cov[dn]*' -w program
    join raw program >seed-$width
done

clang-22 -g -fuse-ld=lld -fprofile-generate -mllvm -profile-correlate=debug-info -mllvm -disable-vp \
    "$fixtures/program.c" -o program
LLVM_PROFILE_FILE=raw ./program
llvm-objcopy-22 --only-keep-debug --strip-all --keep-section='.debug_*' -w program
join raw program >seed-dwarf
