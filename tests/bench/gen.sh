# `profcodec gen` beside llvm-profgen: on stb's image codecs at three sizes, and on a long, shallow,
# repetitive trace. deep_stacks.sh has the stacks that take LLVM a minute.
. "$(dirname "$0")/gen.bash"

[ -f images ] || build_program images ../device/images.c probe -w -I/usr/include/stb -lm
trace every-1 images
for step in 10 100; do
    awk -v step=$step '/^PERF/ || seen % step == 0; /^ 0x/ { seen++ }' every-1.perf >every-$step.perf
done
for mode in probe line; do
    [ -f trees-$mode ] || build_program trees-$mode trees.cpp $mode
    trace short-$mode trees-$mode
    [ -f long-$mode.perf ] || for _ in $(seq 250); do cat short-$mode.perf; done >long-$mode.perf
done

heading
BY_LINE=--use-dwarf-correlation
for input in every-{100,10,1}; do
    duel_on "stb, contexts by probe" images $input
    duel_on "stb, contexts by line" images $input $BY_LINE
    duel_on "stb, no contexts" images $input --ignore-stack-samples
done
duel_on "stb, trimmed and as text" images every-10 "--format text --trim-cold-profile"
duel_on "stb, to an unsymbolized profile" images every-10 --skip-symbolization
profcodec gen --binary images --perfscript every-1.perf $BY_LINE --skip-symbolization -o listing
duel "stb, from an unsymbolized profile of $(wc -l <listing) lines" \
    "--binary images --unsymbolized-profile listing $BY_LINE"
for mode in probe line; do duel_on "repetitive, contexts by $mode" trees-$mode long-$mode; done
duel_on "repetitive, no contexts" trees-line long-line --ignore-stack-samples
