. "$ROOT/fuzz/seeds/memprof_read.sh"
head -n 3 "$SMALL" >yaml
printf ':ir\nmain\n1\n1\n5\n' >counts
printf '[main:3 @ leaf]:10:2\n 1: 10\n' >samples
printf 'boot\r\n@pfc1 ' >log
