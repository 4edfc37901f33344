#!/bin/sh
# measure.sh PROGRAM.c: links the program for each line of its comments that reads like
#
#   Budget: m0 -Os flash=2560 ram=0 stack=512
#   Budget: m3 -Oz flash=1024 over=capture
#
# and holds it to the figures given. With `over`, flash and RAM are what it adds to that program.
#
# Flash and RAM are those of the library, its ports and the compiler's helpers after section garbage
# collection. The program's own code and data, and the C library's mem*, are left out. Stack is the
# deepest path from any of the program's functions, less their own frames; see stack.awk.
set -e
here=$(dirname "$0")
name=$(basename "$1" .c)
soft_float='__aeabi_(c?[fd]|u?[il]2[fd])'
forbidden=" ($soft_float|__aeabi_u?ldivmod|[_a-z]*printf|_?malloc)"

# link PROGRAM: makes $image.elf and sets `flash` and `ram`.
link() {
    image=$BUILD/tests/size/$name.$target$level.$1
    eval "target_flags=\$FLAGS_$target libc=\$LIBC_$target"
    "clang-$LLVM" $target_flags $FLAGS $level -fexperimental-call-graph-section \
        -c "$here/$1.c" -o "$image.o"
    "ld.lld-$LLVM" -L port/linker/standalone -T "$here/size.ld" --gc-sections --emit-relocs \
        -Map "$image.map" "$image.o" "$BUILD/$target${level#-Os}/libprofcodec.a" $libc -o "$image.elf"
    set -- $(awk -v own="$image.o:" '
        function hex(text, value, i) {
            for (i = 1; i <= length(text); i++)
                value = value * 16 + index("0123456789abcdef", substr(text, i, 1)) - 1
            return value
        }
        function add(size) { flash += size * (section != ".bss"); ram += size * (section ~ /data|bss/) }
        $5 ~ /^\.[^:]*$/ && $0 !~ /  \.[^ ]*$/ { section = $5; sign = 1 }
        $5 ~ /:\(/ { sign = -(index($5, own) == 1 || $5 ~ /libc_nano/) }
        section ~ /^\.(text|init_array|data|bss)$/ { add(sign * hex($3)) }
        { sign = 0 }
        END { print flash + 0, ram + 0 }' "$image.map")
    flash=$1 ram=$2
}

deepest_path() {
    "llvm-objcopy-$LLVM" --dump-section .llvm.callgraph="$image.calls" "$image.elf" /dev/null
    {
        "llvm-nm-$LLVM" --defined-only "$image.o" | sed 's/.* /own /'
        od -An -v -tu1 "$image.calls" | sed 's/^/graph/'
        "llvm-readelf-$LLVM" --relocations "$image.elf"
        "llvm-objdump-$LLVM" --disassemble --no-show-raw-insn --no-print-imm-hex "$image.elf"
    } | awk -f "$here/stack.awk"
}

# hold WHAT USED ALLOWED
hold() {
    [ -n "$3" ] && [ "$2" -gt "$3" ] || return 0
    echo "$name on $target takes $2 bytes of $1, over its budget of $3"
    verdict=failed
}

passed=0 failed=0
while read -r target level figures; do
    max_flash= max_ram= max_stack= over= base_flash=0 base_ram=0 verdict=passed
    for figure in $figures; do
        case $figure in
        flash=* | ram=* | stack=*) eval "max_$figure" ;;
        over=*) link "${figure#over=}" && over=${figure#over=} base_flash=$flash base_ram=$ram ;;
        esac
    done
    link "$name"
    flash=$((flash - base_flash)) ram=$((ram - base_ram))
    path=$(deepest_path)
    stack=${path%% *}
    printf '| %-40s | %-6s | %-13s | %-9s | %-9s |\n' "$name${over:+, over $over}" "$target $level" \
        "$flash${max_flash:+ / $max_flash}" "$ram${max_ram:+ / $max_ram}" "$stack${max_stack:+ / $max_stack}"
    echo "Deepest path: $path"
    hold flash $flash "$max_flash"
    hold RAM $ram "$max_ram"
    hold stack "$stack" "$max_stack"
    if "llvm-nm-$LLVM" "$image.elf" | grep -E "$forbidden"; then
        echo "$name on $target links the above: soft float, 64-bit division, printf or malloc"
        verdict=failed
    fi
    eval "$verdict=\$(($verdict + 1))"
done <<END
$(sed -n 's/.*Budget: //p' "$1")
END
echo "Pass: $passed, fail: $failed, skip: 0."
