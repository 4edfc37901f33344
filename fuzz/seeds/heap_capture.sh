# Two runs of the frozen firmware.
cc -I"$ROOT/include" "$ROOT/fuzz/seeds/unwrap_log.c" "$BUILD/libprofcodec.a" -o unwrap
frozen=$ROOT/tests/fixtures/heap/frozen
cat "$frozen/console.log" "$frozen/console.log" | ./unwrap | cat - "$frozen/firmware.elf" >pool
rm unwrap
# With no program: a head and two contexts, without access counts and with them.
printf '\377\0''\0\1\350\7\0\0\0\0''\2\201\2\205\3\0\3\30\1\10\144''\0\1\1\20\0\0\0' >plain
printf '\377\0''\1\2\300\204\75\1\10\1\10''\1\201\2\0\1\100\1\100\377\377\377\177\5\200\200\4' >accesses
printf '\0\2\1\20\0\0\0\0\0' >>accesses
