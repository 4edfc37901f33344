# A small profile of each kind, with names that need care.
cp "$ROOT/tests/fixtures/report/contexts.prof" contexts
printf '%b:9:0\n 1: 5\n 2: a;b:4\n  1: 4\n' '<&>\0377\0357\0277\0276' _ZL4spinj.__uniq.12 \
    "$(printf '%0500d' 0)" >names
printf ':csir\n' >counters
printf '%s\n%s\n1\n7\n' 'a.c;f' 1 'b.c:f' 2 '-[A b:]' 3 g 1152921504606846976 >>counters
. "$ROOT/tests/fixtures/memprof/tools.sh"
cp "$SMALL" heap.yaml
profcodec merge heap.yaml -o heap 2>/dev/null
