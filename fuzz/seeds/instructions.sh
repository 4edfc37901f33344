# Our own code for each machine, in short pieces.
for target in x86_64-none-elf aarch64-none-elf thumbv7m-none-eabi; do
    clang-22 --target=$target -ffreestanding -O2 -c -I"$ROOT/src" -I"$ROOT/include" \
        "$ROOT/src/base/sort.c" -o object
    llvm-objcopy-22 --dump-section .text=text object
    split -b 64 text $target-
done
rm object text
