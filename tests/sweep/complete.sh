#!/bin/sh
# Fails if a public function takes an arena, a sink or bytes, and no sweep names it.
unswept=$(cat include/profcodec/*.h | tr -d '\n' | sed -E 's,/\*([^*]|\*+[^*/])*\*+/,,g' |
    grep -oE 'pfc_[a-z0-9_]+\([^()]*pfc_(arena|sink|bytes) [^()]*\);' | sed 's/(.*//; /_fn$/d' |
    while read -r name; do grep -qw "$name" tests/sweep/*.c tests/support/sweep.c || echo "$name"; done)
[ -n "$unswept" ] && echo "No sweep calls:" $unswept && exit 1
echo "Pass: 1, fail: 0, skip: 0."
