#!/bin/bash
# MemProf YAML, made by random walks through a call graph with stacks 1 to 80 deep, and the indexed
# profiles of a real program.
. "$(dirname "$0")/race.bash"
. "$ROOT/tests/fixtures/memprof/tools.sh"
. "$ROOT/tests/fixtures/dumps/record.sh"

link_library memprof

# real NAME SEED ROUNDS: the indexed profile of one run of patterns.cpp.
real() {
    [ ! -f $1 ] || return 0
    [ -f patterns ] || build_patterns
    run_patterns $2 $3 >run.raw
    llvm-profdata-22 merge run.raw --profiled-binary patterns -o $1
    rm run.raw
}

heading
for contexts in 80 800 8000; do
    [ -f $contexts.yaml ] || random_yaml 1 $contexts 0 40 >$contexts.yaml
    size="$contexts contexts"
    for version in 2 3; do
        flags="$contexts.yaml --memprof-version=$version"
        race "MemProf: YAML to V$version, $size" "profcodec merge $flags -o ours" \
            "llvm-profdata-22 merge $flags -o v$version"
        cmp ours v$version
    done
    race "MemProf: show V3, $size" "profcodec show --memory v3" "llvm-profdata-22 show --memory v3"
done
for version in 2 3; do
    library_race "MemProf library: read a V$version record, $size of random walks" look-up v$version
    library_race "MemProf library: build and write V$version, $size of random walks" write v3 $version
done

# llvm-profdata drops the heap data of an indexed input, so the peer here is LLVM's library.
for rounds in 3 100 1500; do
    real $rounds.v3 1 $rounds
    size="$(profcodec check $rounds.v3 | awk '/allocation sites/ { print $3 }') sites"
    for job in 3:2 2:4; do
        from=$rounds.v${job%:*} to=${job#*:}
        race "MemProf: V${job%:*} to V$to, $size" "profcodec merge $from --memprof-version=$to -o ours" \
            "./library merge $rounds.v$to $to $from"
    done
    for version in 2 3; do
        library_race "MemProf library: read a V$version record, $size" look-up $rounds.v$version
        library_race "MemProf library: build and write V$version, $size" write $rounds.v3 $version
    done
done

for seed in $(seq 100); do real run-$seed $seed 30; done
for files in 10 100; do
    inputs=$(seq -f run-%g $files | xargs)
    race "MemProf: merge $files indexed files" "profcodec merge $inputs -o ours" \
        "./library merge theirs 3 $inputs"
done
