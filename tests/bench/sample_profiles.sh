# Sample profiles: two runs of one random program, named with symbols of LLVM's own library.
# SHAPE=N draws other programs. SCALES='1 10' adds ten times the size, which takes several minutes
# and 2 GB of disk.
. "$(dirname "$0")/race.bash"
shape=${SHAPE:-9}

[ -s names ] || llvm-nm-22 -Dj --defined-only "$(llvm-config-22 --libdir)/libLLVM.so" |
    sed -n 's/^\(_ZN[^@]*\).*/\1/p' | LC_ALL=C sort -u >names
awk 'NR % 4 == 0' names >fewer-names

# use_pair NAME TITLE SETTING...: makes $a and $b, each as .txt and .ext.
use_pair() {
    local run setting settings=(-v shape="$shape" -v lines=12)
    a=$1-$shape-1 b=$1-$shape-2 title=$2
    for setting in "${@:3}"; do settings+=(-v "$setting"); done
    for run in 1 2; do
        [ -s "$1-$shape-$run.ext" ] && continue
        awk -f "$ROOT/tests/fixtures/sample/random.awk" "${settings[@]}" -v seed=$run >"$1-$shape-$run.txt"
        profcodec merge "$1-$shape-$run.txt" -o "$1-$shape-$run.ext"
    done
}

# job NAME VERB ARGUMENT...
job() { race "Samples: $1, $title" "profcodec $2 --sample ${*:3}" "llvm-profdata-22 $2 --sample ${*:3}"; }

in_process() { library_race "Samples library: %s, $title" "$a.txt" "$a.ext"; }
link_library sample

main_jobs() {
    job 'merge two text files' merge "$a.txt" "$b.txt" -o out
    job 'merge two extbinary files' merge "$a.ext" "$b.ext" -o out
    job '`overlap`' overlap "$a.ext" "$b.ext"
    job '`show --hot-func-list`' show --hot-func-list "$a.ext"
    [ "$scale" = 10 ] || in_process
}

heading
use_pair small '500 contexts' names=fewer-names functions=550 frames=12 strays=10
main_jobs
for scale in ${SCALES:-1}; do
    use_pair "contexts$scale" "$((50 * scale)),000 contexts" \
        names=fewer-names functions=$((55000 * scale)) frames=12 strays=100
    main_jobs
    use_pair "nested$scale" "$((15 * scale)),000 nested functions" \
        names=names functions=$((15000 * scale)) levels=8
    main_jobs
done

layout=--convert-sample-profile-layout
use_pair probes '10,000 contexts with probes' \
    names=fewer-names functions=11000 frames=12 strays=10 probes=1 attributes=1
job 'write text' merge "$a.ext" --text -o out
job 'write MD5 names' merge "$a.ext" --use-md5 -o out
job 'nest' merge "$a.ext" $layout=nest -o out
job 'merge and trim cold contexts' merge "$a.ext" -o out \
    --sample-merge-cold-context --sample-trim-cold-context --profile-summary-cold-count=5000
job 'filter by name' merge "$a.ext" --function=Analysis -o out
job '`overlap` with every function' overlap --value-cutoff=0 "$a.ext" "$b.ext"

use_pair inlinees '3,000 nested functions' names=fewer-names functions=3000 levels=8
profcodec merge "$a.ext" --binary -o plain
profcodec merge "$a.ext" --compress-all-sections -o compressed
job 'rewrite plain binary' merge plain --binary -o out
job 'compress' merge "$a.ext" --compress-all-sections -o out
job 'decompress into a split layout' merge compressed --split-layout -o out
job 'flatten' merge "$a.ext" $layout=flat -o out
job 'fit a size limit' merge "$a.ext" --output-size-limit=1000000 -o out
job '`show --json`' show --json "$a.ext"
job '`show --function`' show --function="$(sed -n 7p fewer-names)" "$a.ext"
