# Pairs of raw profiles: two runs of one program, padded to one size.
fixtures=$ROOT/tests/fixtures/instr

pair() {
    name=$1
    shift
    "$@" -fuse-ld=lld -mllvm -enable-name-compression=false -o program
    LLVM_PROFILE_FILE=first ./program 7
    LLVM_PROFILE_FILE=second ./program 33 again
    truncate -s "$(stat -c %s first second | sort -n | tail -n 1)" first second
    cat first second >"$name"
    rm program first second
}

pair mcdc clang-22 -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc "$fixtures/program.c"
pair values clang-22 -fprofile-generate "$fixtures/program.c"
pair bytes clang-22 -fprofile-generate -mllvm -pgo-block-coverage "$fixtures/program.c"
pair absolute clang-13 -m32 -fprofile-generate "$fixtures/program.c"
pair vtables clang++-22 -fprofile-generate -mllvm -enable-vtable-value-profiling \
    "$fixtures/shapes.cpp"
