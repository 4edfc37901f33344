# The symbolizer on a small program, and on two of gcc's runtime libraries, which Debian ships with
# their debug info. Every answer is compared with LLVM's before it is timed.
. "$(dirname "$0")/race.bash"
. "$ROOT/tests/fixtures/symbolize/agree.sh"

if [ ! -f done ]; then
    clang++-22 -O2 -g -shared -fpic "$ROOT"/tests/fixtures/symbolize/*.cpp -o small
    cp "$(gcc -print-file-name=libubsan.so)" libubsan
    cp "$(gcc -print-file-name=libasan.so)" libasan
    llvm-objcopy-22 --compress-debug-sections=zlib libasan libasan-zlib
    for program in small libubsan libasan libasan-zlib; do agree $program; done
    shuf --random-source=libasan libasan.addresses >shuffled
    head -n 100 shuffled >few
    touch done
fi

# compare PROGRAM ADDRESSES ORDER. A few go as arguments, so that no shell is timed.
compare() {
    local count input="<$2"
    count=$(wc -l <"$2")
    [ "$count" -gt 1000 ] || input=$(xargs <"$2")
    race "Symbolize $count addresses of $1, $3" "$BUILD/tests/bench/symbolize $1.bare $input" \
        "llvm-symbolizer-22 --verbose --no-demangle --obj $1.bare $input"
}

heading
for program in small libubsan libasan libasan-zlib; do
    compare $program $program.addresses ascending
done
compare libasan few shuffled
compare libasan shuffled shuffled
