# The other harnesses' seeds that are whole files, some pairs of them, and logs with their firmware.
seeds=$BUILD/seeds fixtures=$ROOT/tests/fixtures
for kind in instr_read memprof_read memprof_yaml memprof_dump sample_text sample_binary report; do
    for file in "$seeds/$kind"/*; do cp "$file" "$kind-${file##*/}"; done
done
printf '<next>' >next
for kind in instr_read memprof_read sample_text sample_binary; do
    last=/dev/null
    for file in "$kind"-*; do cat "$last" next "$file" >"pair-$file" && last=$file; done
done
printf '# inputs\n3,a\n' | cat report-counters next - >list
printf '"a" \\a\n' | cat report-counters next - >words
printf 'g h\nmain other\n' | cat report-counters next - >renaming

for name in bytes mcdc values; do
    yaml2obj-22 "$fixtures/device/frozen/$name.yaml" | cat "$fixtures/device/frozen/$name.log" - >$name
done
heap=$fixtures/heap/frozen
cat "$heap/console.log" "$heap/firmware.elf" >heap
profcodec merge "$heap/console.log" --binary-file "$heap/firmware.elf" -o - 2>/dev/null |
    cat - "$heap/firmware.elf" >match
head -n 6 "$fixtures/sampler/frozen/console.log" >samples
llvm-objcopy-22 -R .llvm.callgraph -R .debug_frame -R .debug_loclists \
    "$fixtures/sampler/frozen/firmware.elf" - >>samples

# There the program comes first, after a byte of options and its size.
for file in "$seeds"/gen/*; do
    size=$(od -An -j1 -N2 -tu2 "$file")
    { tail -c +$((size + 4)) "$file" && tail -c +4 "$file" | head -c $size; } >"gen-${file##*/}"
done
rm next
