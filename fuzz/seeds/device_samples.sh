# The frozen firmware with its first captures, and the specification's example with no program.
cc -I"$ROOT/include" "$ROOT/fuzz/seeds/unwrap_log.c" "$BUILD/libprofcodec.a" -o unwrap
frozen=$ROOT/tests/fixtures/sampler/frozen
./unwrap <"$frozen/console.log" | head -c 1000 >shares
llvm-strip-22 --strip-debug "$frozen/firmware.elf" -o - >>shares
rm unwrap
printf '\16\0''\0\0\144\30\10\3\41\105\120\4\0\0\5\72' >example
