#!/bin/bash
# Merges damaged copies of a profile in each format: half are cut, and half have a byte changed.
# It fails on a crash, a hang, an output after an error, or a cut binary file that is taken as whole.
. "$(dirname "$0")/race.bash"
. "$ROOT/tests/fixtures/dumps/record.sh"
export ROOT

if [ ! -d ready ]; then
    for kind in instr_read memprof_read memprof_yaml sample_binary sample_text; do
        mkdir -p $kind && (cd $kind && sh -e "$ROOT/fuzz/seeds/$kind.sh")
    done
    mkdir -p dump logs
    record app 22 && mv app.raw dump/app
    for kind in heap sampler; do
        cp "$ROOT/tests/fixtures/$kind/frozen/console.log" logs/$kind
        cp "$ROOT/tests/fixtures/$kind/frozen/firmware.elf" $kind
    done
    mkdir ready
fi

# try FILE: sets `status`.
try() {
    local program=
    case $1 in dump/* | logs/*) program="--binary-file ${1#*/}" ;; esac
    status=0
    timeout 10 profcodec merge damaged $program -o out >/dev/null 2>&1 || status=$?
    if [ $status != 0 ] && [ -e out ]; then status=99; fi
    [ ! -e out ] || rm out
}

fault() {
    faults=$((faults + 1))
    cp damaged "fault-$faults"
    echo "$1: fault-$faults, from $file"
}

RANDOM=1 files=(instr_read/* memprof_*/* sample_*/* dump/* logs/*) tried=0 refused=0 faults=0
for file in "${files[@]}"; do
    size=$(stat -c %s "$file")
    is_binary=$(grep -qI . "$file" || echo yes)
    for ((round = 0; round * ${#files[@]} < ${COPIES:-10000}; round++, tried++)); do
        at=$((1 + (RANDOM * 32768 + RANDOM) % (size - 1)))
        if ((round % 2)); then
            head -c $at "$file" >damaged
        else
            printf -v byte '\\x%02x' $((RANDOM % 256))
            { head -c $at "$file" && printf "$byte" && tail -c +$((at + 2)) "$file"; } >damaged
        fi
        try "$file"
        if ((status > 1)); then fault "status $status"; fi
        if ((status == 0 && round % 2)) && [ "$is_binary" ]; then fault "a cut file was taken"; fi
        refused=$((refused + (status == 1)))
    done
done
printf '\n%s damaged copies of %s files: %s refused, %s faults\n' $tried ${#files[@]} $refused $faults
[ $faults = 0 ]
