. "$ROOT/fuzz/seeds/memprof_read.sh"
