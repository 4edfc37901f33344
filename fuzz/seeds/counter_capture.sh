# Three runs of each frozen firmware.
cc -I"$ROOT/include" "$ROOT/fuzz/seeds/unwrap_log.c" "$BUILD/libprofcodec.a" -o unwrap
for name in bytes mcdc values; do
    frozen=$ROOT/tests/fixtures/device/frozen/$name
    cat "$frozen.log" "$frozen.log" "$frozen.log" | ./unwrap >$name
    yaml2obj-22 "$frozen.yaml" >>$name
done
# One that `check` finds more in: it has the symbols of the recorder and of newlib.
sed '$d' "$frozen.yaml" >symbols.yaml
echo Symbols: >>symbols.yaml
for name in __llvm_profile_raw_version __llvm_profile_instrument_memop _sbrk _end \
    pfc_counters_start pfc_counters_write_indexed pfc_counters_write_raw; do
    echo "  - { Name: $name, Index: SHN_ABS, Value: 0x20000000 }"
done >>symbols.yaml
yaml2obj-22 symbols.yaml >symbols
rm unwrap symbols.yaml
