printf '\0\0\144\30\10\3\41\105\120\4\0\0\5\72' >example
llvm-strip-22 --strip-debug "$ROOT/tests/fixtures/sampler/frozen/firmware.elf" -o firmware.elf
