# What the counter recorder costs under QEMU, and what PGO gains.
. "$(dirname "$0")/race.bash"
. "$ROOT/tests/fixtures/device/tools.sh"
export MAKEFLAGS=

# build MODE [FLAGS]: builds and runs $program.
build() {
    firmware SRC="$DEVICE/$program.c" MODE="$1" FW_CFLAGS="$STB $2" >/dev/null
}

section_size() {
    llvm-size-22 -A firmware.elf | awk -v names="^($1)$" '$1 ~ names { n += $2 } END { print n + 0 }'
}

# row TITLE: of the last run, against $base instructions.
row() {
    printf '| %s | %d | %s | %d | %d | %d |\n' "$1" "$(instructions)" \
        "$(awk "BEGIN { printf \"%.2fx\", $(instructions) / $base }")" \
        "$(section_size '.text|.rodata')" "$(section_size '__llvm_prf_(cnts|bits)')" \
        "$(grep '^@pfc' console.log | wc -c)"
}

program=images
printf '\n| stb_image on the M3 | Instructions | Ratio | Flash | Counter RAM | Capture |\n'
echo '|---|---|---|---|---|---|'
build plain
base=$(instructions)
row 'No instrumentation'
build coverage; row Coverage
build coverage -fcoverage-mcdc; row 'Coverage with MC/DC'
build coverage -fprofile-update=atomic; row 'Coverage, atomic'
build coverage '-mllvm -enable-single-byte-coverage'; row 'Coverage, one-byte counters'
build pgo '-mllvm -disable-vp'; row 'PGO training without values'
build pgo; row 'PGO training'

printf '\n| PGO on the M3 | Instructions before | After | Change | Flash before | After |\n'
echo '|---|---|---|---|---|---|'
for program in tables rectangles images; do
    for level in -Os -O2; do
        build pgo $level
        merge_log console.log
        build plain $level
        set -- $(instructions) $(section_size '.text|.rodata')
        build plain "$level -fprofile-use=$PWD/log.profdata"
        change=$(awk "BEGIN { printf \"%+.1f%%\", 100 * $(instructions) / $1 - 100 }")
        echo "| $program $level | $1 | $(instructions) | $change | $2 | $(section_size '.text|.rodata') |"
    done
done

printf '\n| Output of coverage with MC/DC | Lines run | Counters not 0 | Capture | .profraw | Ratio | .profdata |\n'
echo '|---|---|---|---|---|---|---|'
for run in 'm3 images 150' 'm0 rectangles 30' 'm3 tables 40'; do
    run_stb $run $MCDC
    set -- $(wc -c <device.log) $(wc -c <device.profraw) $(wc -c <device.profdata)
    lines=$(llvm-cov-22 report firmware.elf -instr-profile device.profdata | awk 'END { print $10 }')
    counters=$(as_text device.profraw | awk '/^[#$]|^$/ { on = /Counter Values/; next }
        on { all++; ran += $1 > 0 } END { print ran, "of", all }')
    echo "| ${run% *} | $lines | $counters | $1 | $2 | 1/$(awk "BEGIN { printf \"%.1f\", $2 / $1 }") | $3 |"
done

