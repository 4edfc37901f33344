# Whole captures, several in one log, and the numbers of some counters.
cp "$ROOT"/tests/fixtures/device/frozen/*.log .
cat ./*.log | sed 's/^/[1.5] /; s/$/\r/' >all
printf '\12\1\100\0\0\0\7\5\144\0\10\0\177\7\0\60\0\11\3' >numbers
