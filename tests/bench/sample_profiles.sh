# Sample profiles: two runs of one random program, named with symbols of LLVM's own library.
# SCALES='1 10' adds ten times the size, which takes several minutes and 2 GB of disk.
. "$(dirname "$0")/race.bash"

[ -s names ] || llvm-nm-22 -Dj --defined-only "$(llvm-config-22 --libdir)/libLLVM.so" |
    sed -n 's/^\(_ZN[^@]*\).*/\1/p' | LC_ALL=C sort -u >names
awk 'NR % 4 == 0' names >fewer-names

# make_pair NAME SETTING...: NAME1 and NAME2, as .txt and .ext.
make_pair() {
    local run setting settings=(-v shape=1 -v lines=12)
    for setting in "${@:2}"; do settings+=(-v "$setting"); done
    for run in 1 2; do
        [ -s "$1$run.ext" ] && continue
        awk -f "$ROOT/tests/fixtures/sample/random.awk" "${settings[@]}" -v seed=$run >"$1$run.txt"
        profcodec merge "$1$run.txt" -o "$1$run.ext"
    done
}

job() { race "$1" "profcodec $2" "llvm-profdata-22 $2"; }
megabytes() { cat "$@" | wc -c | awk '{ printf "%.3g MB", $1 / 1e6 }'; }

# race_pair TITLE NAME
race_pair() {
    heading "$1"
    job "Merge two text files, $(megabytes "$2"[12].txt)" "merge --sample ${2}1.txt ${2}2.txt -o out"
    job "Merge two extbinary files, $(megabytes "$2"[12].ext)" "merge --sample ${2}1.ext ${2}2.ext -o out"
    job '`overlap`' "overlap --sample ${2}1.ext ${2}2.ext"
    job '`show --hot-func-list`' "show --sample --hot-func-list ${2}1.ext"
}

make_pair small names=fewer-names functions=550 frames=12 strays=10
race_pair '500 contexts' small
for scale in ${SCALES:-1}; do
    make_pair "contexts$scale-" names=fewer-names functions=$((55000 * scale)) frames=12 strays=100
    race_pair "$((50 * scale)),000 contexts, up to 12 deep" "contexts$scale-"
    make_pair "nested$scale-" names=names functions=$((15000 * scale)) levels=8
    race_pair "$((15 * scale)),000 function bodies with inlinees, up to 8 deep" "nested$scale-"
done
