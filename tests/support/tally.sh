#!/bin/sh
# Sums greatest's reports in the given files, and shows those that failed or never finished.
passed=0 failed=0 skipped=0
for result; do
    set -- $(tr -d '\r' <"$result" |
        sed -n 's/^Pass: \([0-9]*\), fail: \([0-9]*\), skip: \([0-9]*\)\.$/\1 \2 \3/p')
    bad=${2:-1}
    if [ "$bad" = 0 ] && grep -aq '^exit status' "$result"; then bad=1; fi
    if [ "$bad" != 0 ]; then
        echo "==== $result"
        tail -n 60 "$result"
    fi
    passed=$((passed + ${1:-0})) failed=$((failed + bad)) skipped=$((skipped + ${3:-0}))
done
[ $skipped = 0 ] || echo "$skipped skipped"
echo "$passed passed, $failed failed"
[ $failed = 0 ]
