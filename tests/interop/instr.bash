# Sourced by the tests of instrumentation profiles.
PROGRAM=$FIXTURES/instr/program.c
EVERYTHING=$FIXTURES/instr/everything.proftext

# profile NAME COMPILER ARGUMENT...: builds NAME, once, and leaves three runs in NAME.raw/.
profile() {
    local name=$1
    shift
    [ -d "$name.raw" ] && return
    "$@" -o "$name"
    for rounds in 7 100 33; do LLVM_PROFILE_FILE=$name.raw/$rounds.profraw "./$name" $rounds; done
}

front_end() { profile fe clang-22 -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc "$PROGRAM"; }
ir_level() { profile ir clang-22 -O1 -fprofile-generate "$PROGRAM"; }

# same_bytes ARGUMENT...: both tools merge to the same file, left in ours.
same_bytes() {
    profcodec merge "$@" -o ours
    llvm-profdata-22 merge -j 1 "$@" -o theirs
    cmp ours theirs
}

# same_output COMMAND ARGUMENT...: both tools print the same.
same_output() {
    profcodec "$@" >ours.txt
    llvm-profdata-22 "$@" >theirs.txt
    diff theirs.txt ours.txt
}

# version_of FILE: of an indexed or little-endian raw profile.
version_of() { od -An -tu4 -j8 -N4 "$1" | tr -d ' '; }

# poke FILE OFFSET BYTES: overwrites, with printf's escapes.
poke() { printf "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none; }

# record NAME HASH COUNT...: one function as text.
record() { printf '%s\n' "$1" "$2" $(($# - 2)) "${@:3}"; }
