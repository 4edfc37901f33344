. "$ROOT/fuzz/seeds/memprof_yaml.sh"
for yaml in small extras; do
    for version in 0 1 2 3 4; do
        profcodec merge $yaml.yaml --memprof-version=$version -o $yaml-$version 2>/dev/null
    done
done
profcodec merge small.yaml --llvm=15 -o small-15 2>/dev/null
profcodec merge small.yaml odd.yaml -o data
profcodec merge small.yaml --memprof-full-schema -o full
rm ./*.yaml
