# Sourced by the seed scripts for instrumentation profiles.
fixtures=$ROOT/tests/fixtures/instr

# join FIRST SECOND: prints them as one input, and removes them.
join() {
    size=$(stat -c %s "$1")
    printf "\\$(printf %o $((size % 256)))\\$(printf %o $((size / 256)))" | cat - "$1" "$2"
    rm "$1" "$2"
}

# runs NAME COMPILER ARGUMENT...: leaves the raw profiles NAME.1 and NAME.2.
runs() {
    name=$1
    shift
    "$@" -fuse-ld=lld -mllvm -enable-name-compression=false -o program
    LLVM_PROFILE_FILE=$name.1 ./program 3
    LLVM_PROFILE_FILE=$name.2 ./program 33 again
    rm program
}

kinds='mcdc values bytes absolute relative vtables'
run_each_kind() {
    runs mcdc clang-22 -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc "$fixtures/program.c"
    runs values clang-22 -fprofile-generate "$fixtures/program.c"
    runs bytes clang-22 -fprofile-generate -mllvm -pgo-block-coverage "$fixtures/program.c"
    runs absolute clang-13 -m32 -fprofile-generate "$fixtures/program.c"
    runs relative clang-16 -fprofile-generate "$fixtures/program.c"
    runs vtables clang++-22 -fprofile-generate -mllvm -enable-vtable-value-profiling \
        "$fixtures/shapes.cpp"
}

# Leaves by-hand-N: the versions, byte orders and systems that no packaged compiler writes.
by_hand() {
    cc -w -I"$ROOT/include" -I"$ROOT/src" -I"$ROOT/tests" -I"$ROOT/tests/support/greatest" \
        -x c - -o program <<'END'
#include "fixtures/instr/by_hand.h"
#include <stdio.h>
int main(void)
{
    for (char name[] = "by-hand-0", i = 0; i < PFC_COUNT(files); name[8]++, i++)
        fwrite(files[i].data, 1, files[i].size, fopen(name, "wb"));
}
END
    ./program
    rm program
}
