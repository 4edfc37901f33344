# The heap recorder's cost in instructions under QEMU, and the time to merge a large capture.
# llvm-profdata refuses Arm programs, so there is no peer.
. "$(dirname "$0")/race.bash"
. "$ROOT/tests/fixtures/heap/tools.sh"

row() {
    echo "| $1 | $(added_instructions microbit "${@:2}") | $(added_instructions mps2-an385 "${@:2}") |"
}

printf '\n| Instructions added to an allocation and its free, at depth 8 | M0 | M3 |\n|---|---|---|\n'
row '1 context, 64 blocks live' 1
row '32 contexts, 64 blocks live' 32
row '32 contexts with room for 8' 32 HEAP_CONTEXTS=8

printf '\n| Merging a log | Seconds | MiB |\n|---|---|---|\n'
for levels in 10 14; do
    [ -f tree$levels/console.log ] || firmware tree$levels "$HEAP/tree.c" \
        HEAP_CONTEXTS=$((1 << levels)) HEAP_BLOCKS=64 FW_CFLAGS=-DLEVELS=$levels
    measure "profcodec merge tree$levels/console.log --binary-file tree$levels/firmware.elf -o out" |
        awk -v contexts=$((1 << levels)) '{ printf "| %d contexts | %.3f | %.0f |\n", contexts, $1, $2 }'
done
