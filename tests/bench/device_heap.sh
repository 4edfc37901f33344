# The heap recorder's cost in instructions under QEMU.
. "$(dirname "$0")/race.bash"
. "$ROOT/tests/fixtures/heap/tools.sh"

row() {
    echo "| $1 | $(added_instructions microbit "${@:2}") | $(added_instructions mps2-an385 "${@:2}") |"
}

printf '\n| Instructions added to an allocation and its free, at depth 8 | M0 | M3 |\n|---|---|---|\n'
row '1 context, 64 blocks live' 1
row '32 contexts, 64 blocks live' 32
row '32 contexts with room for 8' 32 HEAP_CONTEXTS=8
