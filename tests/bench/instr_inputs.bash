# Sourced by instr.sh. Builds googletest's own tests and runs them for profiles, once.
GOOGLETEST=/usr/src/googletest
INCLUDES=$(printf -- "-I$GOOGLETEST/%s " google{test,mock}{,/include})
COVERAGE='-fprofile-instr-generate -fcoverage-mapping'
PGO='-O1 -fprofile-generate'

# compile FOLDER FLAGS NAME...: makes FOLDER/NAME.o from the source of that name.
compile() {
    local folder=$1 flags=$2 name
    mkdir -p "$folder"
    for name in "${@:3}"; do
        [ -f "$folder/$name.o" ] ||
            echo "$GOOGLETEST"/google*/*/"$name.cc" -o "$folder/$name.o"
    done | xargs -r -L 1 -P "$(nproc)" clang++-22 -w -c $INCLUDES $flags
}

# run_shards PROGRAM FOLDER COUNT: each run takes its own share of the tests.
run_shards() {
    for ((shard = 0; shard < $3; shard++)); do
        GTEST_TOTAL_SHARDS=$3 GTEST_SHARD_INDEX=$shard LLVM_PROFILE_FILE=$2/$shard.profraw \
            "$1" --gtest_filter='-*Death*' >/dev/null 2>&1 || true
    done
}

make_coverage() {
    local library=(gtest-all gmock-all gmock_main) first second
    local suites=(gtest_unittest gtest_pred_impl_unittest gmock-{cardinalities,nice-strict}_test
        gmock-{actions,internal-utils,matchers-arithmetic,more-actions}_test
        googletest-{filepath,message,options,port,printers,test-part}-test)
    compile coverage.objects "$COVERAGE" "${library[@]}" "${suites[@]}"
    clang++-22 -fuse-ld=lld $COVERAGE coverage.objects/*.o -o coverage.program
    run_shards ./coverage.program coverage 200

    # One run each of 91 programs: the library with every pair of suites.
    for first in "${suites[@]}"; do
        for second in "${suites[@]}"; do
            [[ $first < $second ]] || continue
            clang++-22 -fuse-ld=lld $COVERAGE -o pair.program \
                $(printf 'coverage.objects/%s.o ' "$first" "$second" "${library[@]}")
            run_shards ./pair.program "programs/$first+$second" 1
        done
    done
}

make_pgo() {
    compile pgo.objects "$PGO" gtest-all gtest_main \
        googletest-{filepath,message,options,port,printers,test-part}-test
    clang++-22 -fuse-ld=lld $PGO pgo.objects/*.o -o pgo.program
    run_shards ./pgo.program pgo 400
    mkdir -p indexed
    for ((i = 0; i < 60; i++)); do
        llvm-profdata-22 merge pgo/$((5 * i)).profraw pgo/$((5 * i + 1)).profraw -o indexed/$i.profdata
    done
}

if [ ! -f inputs.done ]; then
    make_coverage
    make_pgo
    llvm-profdata-22 merge coverage/1?.profraw -o base.profdata
    llvm-profdata-22 merge coverage/2?.profraw -o test.profdata
    touch inputs.done
fi
