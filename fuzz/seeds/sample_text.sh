# Small profiles of each kind.
cp "$ROOT"/tests/fixtures/sample/*.txt .
draw() { awk -f "$ROOT/tests/fixtures/sample/random.awk" -v functions=5 -v lines=3 "$@"; }
draw -v frames=3 -v probes=1 -v attributes=1 >contexts.txt
draw -v levels=2 -v probes=1 -v attributes=1 -v vtables=1 >inlinees.txt
profcodec merge program.txt --text --split-layout -o split.txt
profcodec merge program-contexts.txt --use-md5 -o - | profcodec merge - --text -o hashes.txt
