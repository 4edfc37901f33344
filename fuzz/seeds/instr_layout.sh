. "$ROOT/fuzz/seeds/instr.inc"
run_each_kind
cat values.1 relative.1 >parts.1
cat values.2 relative.2 >parts.2
for kind in $kinds parts; do
    for run in 1 2; do profcodec merge --keep-vtable-symbols $kind.$run -o indexed.$run; done
    join $kind.1 $kind.2 >$kind.raw
    join indexed.1 indexed.2 >$kind.indexed
done

by_hand
for file in by-hand-*; do
    cp $file copy
    join $file copy >$file.twice
done
