# What it costs to refuse a file that is past a limit, and to read awkward ones below the limits.
. "$(dirname "$0")/race.bash"
PATH=$BUILD/tests/bench:$PATH

# records SUFFIX COUNT DEPTH: YAML whose GUIDs all end in those hex digits. The stack of record N is
# the outermost N frames of one chain, but at most DEPTH.
records() {
    awk -v suffix="$1" -v count="$2" -v depth="$3" 'BEGIN {
        print "---\nHeapProfileRecords:"
        for (n = 1; n <= count; n++) {
            printf "- GUID: 0x%x%s\n  CallSites:\n  - Frames:\n", n, suffix
            for (i = n < depth ? n : depth; i > 0; i--)
                print "    - { Function: f, LineOffset: " i ", Column: 0, IsInlineFrame: true }"
        }
    }'
}

# contexts COUNT DEPTH: sample contexts that share no prefix.
contexts() {
    awk -v count="$1" -v depth="$2" 'BEGIN {
        for (n = 1; n <= count; n++) {
            printf "["
            for (i = 1; i < depth; i++) printf "f%d:%d @ ", i % 100, n
            print "leaf]:1:1\n 1: 1"
        }
    }'
}

# refused CASE PATTERN COMMAND...
refused() {
    if /usr/bin/time -f '%e %M' -o .time "${@:3}" >/dev/null 2>.stderr <<<400004 ||
        ! grep -Eq "$2" .stderr; then
        echo "$1: not refused for /$2/" | cat - .stderr >&2 && return 1
    fi
    awk -v name="$1" 'END { printf "| %s | %.2f s, %.0f MiB |\n", name, $1, $2 / 1024 }' .time
}

if [ ! -e ready ]; then
    contexts 1 1000000 >context
    records '' 1 0 >stack
    seq -f '    - { Function: f, LineOffset: %.0f, Column: 0, IsInlineFrame: true }' 70000 >>stack
    records 00000000 70000 1 >bucket
    head -c 64M /dev/zero >zeros
    tr '\0' a <zeros >symbols
    contexts 1 1 >small
    llvm-profdata-22 merge --sample --extbinary --compress-all-sections --prof-sym-list=symbols \
        small -o packed.prof
    echo 'int main(void) { return 0; }' | clang-22 -g -xc - -o program
    llvm-objcopy-22 --add-section .debug_ranges=zeros program padded
    llvm-objcopy-22 --compress-debug-sections=zlib padded packed.elf
    for fault in DEEP SHARED_RANGES; do
        clang-22 -fuse-ld=lld -static -nostdlib -Wl,-Ttext=0x400000 -D$fault \
            "$ROOT/tests/fixtures/symbolize/hostile.S" -o $fault
    done
    seq -f $'\t%.0f' 1000000 >frames
    echo @words @words >words
    for scale in 1 10; do
        records 00000000 $((6000 * scale)) 1 | profcodec merge - -o bucket$scale
        records '' $((300 * scale)) 9999 | profcodec merge - -o chain$scale
        contexts $((100 * scale)) 4000 >deep$scale
    done
    rm zeros symbols padded && touch ready
fi

printf '\n| Refused | Cost |\n|---|---|\n'
refused 'A context of a million frames' 4096 profcodec merge context -o out
refused 'A heap stack of 70,000 frames' 65535 profcodec merge stack -o out
refused '70,000 GUIDs in one bucket' 65535 profcodec merge bucket -o out
refused 'A section of samples that inflates to 64 MiB' 'grow' profcodec merge packed.prof -o out
refused 'DWARF that inflates to 64 MiB' 'grow' symbolize packed.elf
refused 'DWARF nested too deep' 1024 symbolize DEEP
refused 'DWARF whose entries share one long list' 'far more' symbolize SHARED_RANGES
refused 'A sampled stack of a million frames' 4096 profcodec gen --binary program --ps frames -o out
refused 'A response file that names itself' 'itself' profcodec merge @words

# twice JOB COMMAND: the command with 1 and with 10 in place of its %s.
twice() {
    echo "$(measure "${2/\%s/1}") $(measure "${2/\%s/10}")" | awk -v job="$1" '{
        printf "| %s | %.3f s, %.0f MiB | %.3f s, %.0f MiB |\n", job, $1, $2, $3, $4 }'
}

printf '\n| Merged | Cost | At ten times the size |\n|---|---|---|\n'
twice '6,000 GUIDs that collide in one bucket' 'profcodec merge bucket%s -o out'
twice 'A chain of 300 stacks that each extend the last' 'profcodec merge chain%s -o out'
twice '100 contexts 4,000 frames deep' 'profcodec merge deep%s -o out'
twice 'The same, nested' 'profcodec merge deep%s --convert-sample-profile-layout=nest -o out'
