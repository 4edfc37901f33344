# Prints the worst-case stack of a Thumb image, and the path that takes it.
#
# Frames and direct calls come from the disassembly. A call through a pointer may reach any function
# of its C type (from clang's call graph section) whose address the image takes. No function is on a
# path twice, since the library has no recursion.

function hex(text, value, i) {
    sub(/^0x/, "", text)
    for (i = 1; i <= length(text); i++)
        value = value * 16 + index("0123456789abcdef", substr(text, i, 1)) - 1
    return value - value % 2
}

function take(size, text) {
    while (size-- > 0) text = sprintf("%02x", graph[at++]) text
    return text
}

function take_uleb(value, scale) {
    for (scale = 1; graph[at] >= 128; scale *= 128) value += (graph[at++] - 128) * scale
    return value + graph[at++] * scale
}

# Each entry: version, flags, address, type, and lists of direct callees and of callees' types.
function read_call_graph(flags, address, count) {
    for (at = 0; at < graph_size;) {
        flags = graph[at + 1]
        at += 2
        address = hex(take(4))
        type_of[address] = take(8)
        if (int(flags / 2) % 2) { count = take_uleb(); at += 4 * count }
        if (int(flags / 4) % 2)
            for (count = take_uleb(); count > 0; count--) calls_type[address, take(8)] = 1
    }
}

function add_call(from, to, is_tail) {
    if ((from, to, is_tail) in known) return
    known[from, to, is_tail] = 1
    callee[from, ++callees[from]] = to
    tail[from, callees[from]] = is_tail
}

# Returns the depth, and leaves its path in `path`.
function depth(f, i, frame, most, deepest, total) {
    most = frame = name[f] in own ? 0 : frame_of[f] + 0
    deepest = ""
    on_path[f] = 1
    for (i = 1; i <= callees[f]; i++) {
        if (on_path[callee[f, i]]) continue
        total = depth(callee[f, i]) + (tail[f, i] ? 0 : frame)
        if (total > most) { most = total; deepest = " > " path }
    }
    on_path[f] = 0
    path = name[f] "(" frame ")" deepest
    return most
}

$1 == "own" { own[$2] = 1; next }
$1 == "graph" { for (i = 2; i <= NF; i++) graph[graph_size++] = $i; next }
/^Relocation section/ { is_loaded = $3 ~ /\.rel\.(text|data)/ }
is_loaded && $3 ~ /^R_ARM_(ABS32|THM_MOVW_ABS_NC)$/ { is_taken[hex($4)] = 1 }

/^[0-9a-f]+ <.*>:$/ { f = hex($1); name[f] = substr($2, 2, length($2) - 3) }
$2 ~ /^push/ { frame_of[f] += 4 * (NF - 2) }
$2 ~ /^sub/ && $3 == "sp," && $NF ~ /^#/ { frame_of[f] += substr($NF, 2) }
$2 ~ /^str/ && /\[sp, #-[0-9]+\]!/ { frame_of[f] += substr($NF, 3) }
$2 == "add" && $3 == "sp," && $4 ~ /^r/ && !(name[f] in own) { unknown = name[f] }
$2 ~ /^(b|bl|b(eq|ne|cs|cc|hs|lo|mi|pl|hi|ls|ge|lt|gt|le))(\.[wn])?$/ && $4 !~ /\+/ {
    add_call(f, hex($3), $2 != "bl")
}

END {
    if (unknown) { print unknown " has a frame too large to measure" >"/dev/stderr"; exit 1 }
    read_call_graph()
    for (f in name)
        for (g in name)
            if (g in is_taken && (f, type_of[g]) in calls_type) add_call(f, g, 0)
    worst = -1
    for (f in name)
        if (name[f] in own && (total = depth(f)) > worst) { worst = total; worst_path = path }
    print worst, "=", worst_path
}
