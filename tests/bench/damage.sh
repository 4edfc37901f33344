#!/bin/bash
# Gives the commands damaged copies of a file in each format: half are cut, and half have a byte
# changed. It fails on a crash, a hang, an output after an error, or a cut binary file taken as whole.
. "$(dirname "$0")/race.bash"
. "$ROOT/tests/fixtures/dumps/record.sh"
. "$ROOT/tests/fixtures/gen/programs.sh"
export ROOT

if [ ! -d ready ]; then
    cp -r "$BUILD"/seeds/{instr_read,memprof_read,memprof_yaml,sample_binary,sample_text} .
    rm instr_read/parts # A cut between two whole profiles leaves a whole one.
    record app 22
    for kind in heap sampler; do
        cp "$ROOT/tests/fixtures/$kind/frozen/console.log" $kind.log
        cp "$ROOT/tests/fixtures/$kind/frozen/firmware.elf" $kind.elf
    done
    cp "$ROOT/tests/fixtures/device/frozen/values.log" counters.log
    yaml2obj-22 "$ROOT/tests/fixtures/device/frozen/values.yaml" >counters.elf
    MACHINE=x86_64
    build_bare traced recursion.c probe $MACHINE
    PERIOD=2000 trace_of traced >trace
    profcodec gen --binary traced --perfscript trace --skip-symbolization -o listing
    mkdir ready
fi

# Each job is a file, and the arguments that read its damaged copy.
jobs=()
for file in instr_read/* memprof_*/* sample_*/*; do
    jobs+=("$file merge damaged" "$file show --all-functions damaged" "$file report --format=svg damaged")
done
for pair in app.raw:app {counters.log:counters,heap.log:heap,sampler.log:sampler}.elf; do
    for command in merge "report --format=svg"; do
        jobs+=("${pair%:*} $command damaged --binary-file ${pair#*:}"
            "${pair#*:} $command ${pair%:*} --binary-file damaged")
    done
done
jobs+=("trace gen --binary traced --perfscript damaged"
    "listing gen --binary traced --unsymbolized-profile damaged"
    "traced gen --binary damaged --perfscript trace")

fault() {
    faults=$((faults + 1))
    cp damaged "fault-$faults"
    echo "$1: fault-$faults, from $job"
}

RANDOM=1 tried=0 refused=0 faults=0
for job in "${jobs[@]}"; do
    file=${job%% *}
    size=$(stat -c %s "$file")
    is_binary=$(grep -qI . "$file" || echo yes)
    cp "$file" damaged
    profcodec ${job#* } -o out >/dev/null 2>&1 || fault "the whole file was refused"
    rm -f out
    for ((round = 0; round * ${#jobs[@]} < ${COPIES:-10000}; round++, tried++)); do
        at=$((1 + (RANDOM * 32768 + RANDOM) % (size - 1)))
        if ((round % 2)); then
            head -c $at "$file" >damaged
        else
            printf -v byte '\\x%02x' $((RANDOM % 256))
            { head -c $at "$file" && printf "$byte" && tail -c +$((at + 2)) "$file"; } >damaged
        fi
        status=0
        timeout 10 profcodec ${job#* } -o out >/dev/null 2>&1 || status=$?
        if ((status > 1)); then fault "status $status"; fi
        if ((status != 0)) && [ -e out ]; then fault "an output after an error"; fi
        if ((status == 0 && round % 2)) && [ "$is_binary" ]; then fault "a cut file was taken"; fi
        [ ! -e out ] || rm out
        refused=$((refused + (status == 1)))
    done
done
printf '\n%s damaged copies of %s files: %s refused, %s faults\n' $tried \
    "$(printf '%s\n' "${jobs[@]%% *}" | sort -u | wc -l)" $refused $faults
[ $faults = 0 ]
