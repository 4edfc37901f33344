#!/bin/sh
# symbols.sh LIBGCC OBJECT...: the core needs only mem* and the compiler's helpers, and has no
# writable globals.
helpers=$1
shift
{
    "llvm-nm-$LLVM" --defined-only --quiet "$helpers" | awk 'NF == 3 { print "libgcc: 0 T", $3 }'
    "llvm-nm-$LLVM" --print-file-name "$@"
} | awk '
    $(NF - 1) ~ /^[Uwv]$/ { user[$NF] = $1; next }
    $(NF - 1) ~ /^[BbCDd]$/ { print $1, "has the writable global", $NF; writable = 1 }
    $(NF - 1) ~ /^[A-Z]$/ { defined[$NF] = 1 }
    END {
        for (name in user) {
            if (name in defined || name ~ /^mem(cpy|move|set|cmp)$|^__aeabi_mem/) continue
            print user[name], "needs", name
            foreign = 1
        }
        printf "Pass: %d, fail: %d, skip: 0.\n", 2 - writable - foreign, writable + foreign
    }'
