# Small programs with each compiler's DWARF, stripped of all else that can go.
seed() {
    name=$1
    shift
    "$@" -O2 -fno-exceptions -nostdlib -Wl,-n,-e,0,--unresolved-symbols=ignore-all -o "$name"
    llvm-objcopy-22 --only-keep-debug -R '.debug_loc*' -R .debug_frame -R .debug_aranges "$name"
}
shapes=$ROOT/tests/fixtures/symbolize/shapes.cpp
seed clang-5 clang-22 -fuse-ld=lld -static -gdwarf-5 -ffunction-sections "$shapes"
seed clang-4 clang-22 -fuse-ld=lld --target=thumbebv7m-none-eabi -gdwarf-4 -Wl,-Ttext=0,--image-base=0 "$shapes"
seed gcc-5 arm-none-eabi-gcc -mthumb -gdwarf-5 "$shapes"
seed gcc-zlib arm-none-eabi-gcc -mthumb -gdwarf-3 -gz "$shapes"
seed counters clang-22 -fuse-ld=lld --target=thumbv7m-none-eabi -g -Xclang -fprofile-instrument=clang \
    -mllvm -profile-correlate=debug-info "$ROOT/tests/fixtures/debug_info/other.cpp"
seed clang-64 clang-22 -fuse-ld=lld --target=aarch64_be-none-elf -gdwarf-4 -gdwarf64 -gz=zlib "$shapes"
seed gcc-2 arm-none-eabi-gcc -mthumb -gdwarf-2 -gstrict-dwarf -ffunction-sections "$shapes"
seed rare clang-22 -fuse-ld=lld -static "$ROOT/tests/fixtures/symbolize/rare.S"
