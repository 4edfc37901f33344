# The frozen firmware with its first captures, and the specification's example with no program.
cc -I"$ROOT/include" "$ROOT/fuzz/seeds/unwrap_log.c" "$BUILD/libprofcodec.a" -o unwrap
frozen=$ROOT/tests/fixtures/sampler/frozen
./unwrap <"$frozen/console.log" | head -c 1000 >shares
llvm-strip-22 --strip-debug "$frozen/firmware.elf" -o - >>shares
rm unwrap
printf '\16\0''\0\0\144\30\10\3\41\105\120\4\0\0\5\72' >example
# Small programs, which run many times faster.
for target in thumbv6m thumbv7m; do
    clang-22 --target=$target-none-eabi -Os -fno-omit-frame-pointer -nostdlib --ld-path=ld.lld-22 \
        -Wl,-n,-emain,--unresolved-symbols=ignore-all "$frozen/../shares.c" -o $target
done
