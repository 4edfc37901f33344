. "$ROOT/tests/fixtures/memprof/tools.sh"
cp "$SMALL" small.yaml
cp "$ROOT/tests/fixtures/memprof/odd.yaml" .
random_yaml 1 2 1 2 >extras.yaml
