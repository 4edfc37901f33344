#!/bin/sh
# run.sh RUN FOLDER: runs the folder's firmware and saves its console. It fails unless the program
# ends in good order, whatever `main` returns.
log=$2/console.log
status=0
"$1" "$2/firmware.elf" >"$log" || status=$?
if [ $status = 124 ] || tail -n 1 "$log" | grep -aq 'fault: ' || ! grep -aq '^firmware: ran' "$log"; then
    tail -n 5 "$log" >&2
    [ $status != 124 ] || echo "Set TIMEOUT to allow more than ${TIMEOUT:-60} seconds." >&2
    echo "error: the firmware did not finish; see $log" >&2
    exit 1
fi
echo "$(grep -a '^firmware: ran' "$log" | tail -n 1) and exited with $status; see $log"
