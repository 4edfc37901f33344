. "$ROOT/fuzz/seeds/instr.inc"
run_each_kind
for kind in $kinds; do
    for run in 1 2; do profcodec merge --keep-vtable-symbols $kind.$run -o indexed.$run; done
    join $kind.1 $kind.2 >$kind.raw
    join indexed.1 indexed.2 >$kind.indexed
done
