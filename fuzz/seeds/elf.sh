# Small programs of both widths and byte orders that call operator new.
flags="-O2 -fno-exceptions -nostdlib -fuse-ld=lld -Wl,--build-id $ROOT/tests/fixtures/dumps/program.cpp"
clang++-22 $flags -shared -fpic -o shared
for target in thumbv7m-none-eabi aarch64_be-none-elf; do
    clang++-22 --target=$target $flags -Wl,-n,-e,main,--unresolved-symbols=ignore-all -o $target
done
