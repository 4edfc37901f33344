# Whole captures of each kind, several in one log, and some numbers.
cp "$ROOT"/tests/fixtures/device/frozen/*.log .
cp "$ROOT/tests/fixtures/heap/frozen/console.log" heap.log
sed '/^@pfc1 .*;/q' "$ROOT/tests/fixtures/sampler/frozen/console.log" >samples.log
cat ./*.log | sed 's/^/[1.5] /; s/$/\r/' >all
printf '\12\1\100\0\0\0\7\5\144\0\10\0\177\7\0\60\0\11\3' >numbers
