#!/bin/bash
# MemProf profiles made by random walks through a call graph, with stacks 1 to 80 deep.
. "$(dirname "$0")/race.bash"
. "$ROOT/tests/fixtures/memprof/tools.sh"

[ lookup -nt "$BUILD/libprofcodec.a" ] || clang++-22 -O2 -isystem $(llvm-config-22 --includedir) -I"$ROOT/include" \
    "$ROOT/tests/bench/memprof_lookup.cpp" "$BUILD/libprofcodec.a" $(llvm-config-22 --ldflags --libs) -o lookup

for contexts in 80 8000; do
    [ -f $contexts.yaml ] || random_yaml 1 $contexts 0 40 >$contexts.yaml
    heading "MemProf, $contexts contexts, $(du -h $contexts.yaml | cut -f 1) of YAML"
    for version in 2 3; do
        flags="$contexts.yaml --memprof-version=$version"
        race "YAML to V$version" "profcodec merge $flags -o ours" "llvm-profdata-22 merge $flags -o v$version"
        cmp ours v$version
    done
    race '`show --memory`' "profcodec show --memory v3" "llvm-profdata-22 show --memory v3"
done

printf '\n| Look-up | `pfc_memprof_find` | And reading all of it | `getMemProfRecord` |\n|---|---|---|---|\n'
for version in 2 3; do ./lookup "A V$version record" v$version; done
