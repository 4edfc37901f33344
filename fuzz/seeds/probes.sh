. "$ROOT/tests/fixtures/gen/programs.sh"
for machine in x86_64 aarch64 arm; do build_bare $machine recursion.c probe $machine; done
