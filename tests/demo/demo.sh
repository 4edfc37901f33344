#!/bin/bash
# demo.sh BUILD OUT: profiles firmware on an emulated Cortex-M0 with 16 KiB of RAM, into OUT.
set -eo pipefail
here=$(cd "$(dirname "$0")" && pwd)
build=$(cd "$1" && pwd)
PATH=$build:$PATH
mkdir -p "$2"
cd "$2"

step() { printf '\n== %s ==\n' "$1"; }
run() { echo "\$ $*" && "$@"; }

# record MODE: builds and runs logger.c, which leaves MODE/firmware.elf and MODE/console.log.
record() {
    make -s -C "$here/../.." firmware BUILD="$build" BOARD=microbit MODE="$1" \
        FW_CFLAGS=-fno-unique-internal-linkage-names SRC="$here/logger.c" OUT="$PWD/$1" >/dev/null
}

step 'Coverage, from the console'
record coverage
cat coverage/console.log
run profcodec merge coverage/console.log --binary-file coverage/firmware.elf -o coverage/profile
run llvm-cov-22 report coverage/firmware.elf -instr-profile coverage/profile \
    -show-region-summary=false -show-branch-summary=false

step 'Heap: who allocates, and what is still live'
record heap
run profcodec report heap/console.log --binary-file heap/firmware.elf
run profcodec report heap/console.log --binary-file heap/firmware.elf -o heap.svg

step 'Samples, with calling contexts'
record sample
run profcodec report sample/console.log --binary-file sample/firmware.elf
run profcodec report sample/console.log --binary-file sample/firmware.elf -o samples.svg

step "A MemProf profile made on the device, with random hotness, and LLVM's hints from it"
"$build/m0/cc" "$here/hotness.c" -o hotness.elf
"$build/m0/run" hotness.elf
run llvm-profdata-22 show --memory hotness.profdata -o hotness.yaml
awk '/LineOffset/ { line = $6 + 0 } /TotalLifetime:/ { print "line +" line, $2 ? "cold" : "notcold" }' \
    hotness.yaml >written.txt
clang++-22 -gmlt -fdebug-info-for-profiling -S -emit-llvm "$here/hinted.cpp" -o plain.ll
run opt-22 -passes='memprof-use<profile-filename=hotness.profdata>' -S plain.ll -o hinted.ll
awk '/call.*@_Znam/ { calls[++count] = $(NF - 2) }
     /^attributes/ && match($0, /"memprof"="[a-z]*/) { hint[$2 ","] = substr($0, RSTART + 11, RLENGTH - 11) }
     END { for (i = 1; i <= count; i++) print "line +" i + 1, hint[calls[i]] }' hinted.ll >hinted.txt
diff written.txt hinted.txt
paste written.txt hinted.txt | awk '{ printf "%s %s: written %-8s hinted %s\n", $1, $2, $3 ",", $6 }'

printf '\nFlame graphs: %s and %s\n' "$PWD/heap.svg" "$PWD/samples.svg"
