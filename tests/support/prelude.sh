# Sourced before every interop script. Write one command a line or use `;`: bash does not stop for a
# failure inside an `&&` list or after `!`.
set -eEo pipefail
trap 'echo "failed: $BASH_COMMAND" >&2' ERR

# Under `make coverage` this would tell the programs that tests run that their files are set up.
unset __LLVM_PROFILE_RT_INIT_ONCE

FIXTURES=$ROOT/tests/fixtures
PATH=$PATH:$ROOT/build/llvm-23/bin

# refuses PATTERN COMMAND...: exits with 1, with PATTERN (an extended regex) on standard error.
refuses() {
    local pattern=$1 status=0
    shift
    "$@" >.stdout 2>.stderr || status=$?
    [ $status = 1 ] && grep -Eq -- "$pattern" .stderr && return
    echo "wanted status 1 and /$pattern/ from '$*', got status $status and:" >&2
    cat .stderr >&2
    return 1
}

# has PATTERN [FILE] and lacks PATTERN [FILE]: whether any line matches. They read all their input.
has() {
    local text
    text=$(cat "${2:--}")
    grep -Eq -- "$1" <<<"$text" && return
    echo "no /$1/ in:" >&2
    head -n 20 <<<"$text" >&2
    return 1
}

lacks() {
    [ -z "$2" ] || [ -f "$2" ]
    if grep -E -- "$1" "${2:--}" >&2; then return 1; fi
}
