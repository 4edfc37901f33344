. "$ROOT/tests/fixtures/gen/programs.sh"

# seed NAME OPTIONS TEXT
seed() {
    size=$(wc -c <program)
    printf "$(printf '\\%o' $2 $((size % 256)) $((size / 256)))" | cat - program $3 >$1
}

for MACHINE in x86_64 aarch64 arm; do
    for mode in line probe; do
        build_bare program recursion.c $mode $MACHINE
        PERIOD=2000 trace_of program >trace
        sed 's/^ 0x.*//' trace >stacks
        awk -v RS= 'NR == 1 { print; next } { print " " $1 }' stacks | tr '\t' ' ' >addresses
        profcodec gen --binary program --perfscript trace --skip-symbolization \
            --csprof-max-context-depth 2 -o listing
        seed $MACHINE-$mode-trace 0 trace
        seed $MACHINE-$mode-tight 48 trace
        seed $MACHINE-$mode-flat 2 trace
        seed $MACHINE-$mode-stacks 8 stacks
        seed $MACHINE-$mode-addresses 4 addresses
        seed $MACHINE-$mode-listing 1 listing
    done
done
rm program trace stacks addresses listing
