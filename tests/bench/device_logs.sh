# How fast console logs are read. LLVM reads no log, so it gets the same runs as raw profiles in one
# file. Captures of the heap and of samples have no form that it reads.
. "$(dirname "$0")/race.bash"
. "$ROOT/tests/fixtures/sampler/tools.sh"
export MAKEFLAGS=

# repeat COUNT FILE
repeat() {
    seq "$1" | sed "s|.*|$2|" | xargs cat
}

stamp() {
    sed 's/^/[12:00:00.000] /'
}

# counters FOLDER KIND BOOTS...: for the run of run_stb that the folder holds.
counters() (
    cd "$1"
    local elf='--binary-file firmware.elf'
    for boots in "${@:3}"; do
        [ -f "$boots.log" ] || repeat "$boots" device.log | stamp >"$boots.log"
        [ -f "$boots.profraw" ] || repeat "$boots" device.profraw >"$boots.profraw"
        race "Device log: merge $2, boots: $boots" "profcodec merge $boots.log $elf -o ours" \
            "llvm-profdata-22 merge $boots.profraw -o theirs"
    done
)

# record FOLDER COMMAND...: runs it there, once.
record() (
    [ ! -f "$1/done" ] || return 0
    mkdir -p "$1" && cd "$1" && "${@:2}" >/dev/null && touch done
)

heading
record coverage run_stb m3 images 150 $MCDC
counters coverage coverage 1 1000 10000
record bytes run_stb m3 images 150 $ONE_BYTE
counters bytes 'one-byte coverage' 1000
race 'Device log: show coverage, boots: 1' \
    'profcodec show --all-functions --counts coverage/1.log --binary-file coverage/firmware.elf' \
    'llvm-profdata-22 show --all-functions --counts coverage/1.profraw'
alone 'Device log: check coverage, boots: 10000' 'profcodec check coverage/10000.log'

for levels in 10 14; do
    record heap$levels firmware MODE=heap SRC="$ROOT/tests/fixtures/heap/tree.c" \
        HEAP_CONTEXTS=$((1 << levels)) HEAP_BLOCKS=64 FW_CFLAGS=-DLEVELS=$levels
    alone "Device log: merge heap, $((1 << levels)) contexts" \
        "profcodec merge heap$levels/console.log --binary-file heap$levels/firmware.elf -o ours"
done

record samples sample assorted FW_CFLAGS="$STB -O2"
for boots in 10 100; do
    repeat $boots samples/console.log >samples/$boots.log
    alone "Device log: merge samples, $(($(wc -c <samples/$boots.log) >> 10)) KiB" \
        "profcodec merge samples/$boots.log --binary-file samples/firmware.elf -o ours"
done
