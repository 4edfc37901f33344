#include "coding/huffman.h"

static void sift_down(pfc_huffman_tree *tree, uint32_t size, uint32_t at)
{
    uint16_t *heap = tree->heap, node = heap[at];
    for (uint32_t child; (child = 2 * at) <= size; at = child) {
        if (child < size && tree->rank[heap[child + 1]] <= tree->rank[heap[child]]) child++;
        if (tree->rank[node] <= tree->rank[heap[child]]) break;
        heap[at] = heap[child];
    }
    heap[at] = node;
}

/* Joins the two lightest of the `size` nodes in the heap until only the root is left. */
static void join_nodes(pfc_huffman_tree *tree, uint32_t size, uint16_t next_node)
{
    uint16_t *joined = tree->joined;
    for (uint32_t at = size / 2; at >= 1; at--) sift_down(tree, size, at);
    for (; size > 1; next_node++) {
        uint16_t a = *joined++ = tree->heap[1];
        tree->heap[1] = tree->heap[size--];
        sift_down(tree, size, 1);
        uint16_t b = *joined++ = tree->heap[1];
        uint32_t height_a = tree->rank[a] & 0xff, height_b = tree->rank[b] & 0xff;
        tree->rank[next_node] =
            tree->rank[a] + tree->rank[b] + 1 - (height_a < height_b ? height_a : height_b);
        tree->parent[a] = tree->parent[b] = tree->heap[1] = next_node;
        sift_down(tree, size, 1);
    }
}

/* Makes room at the last level for the nodes that were cut to it, by moving leaves down, and deals
 * the lengths out again: the longest to the lightest. */
static void limit_depths(pfc_huffman_tree *tree, uint32_t symbols, uint16_t *leaves_at,
                         unsigned max_bits, int too_deep)
{
    for (; too_deep > 0; too_deep -= 2) {
        unsigned bits = max_bits - 1;
        /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): max_bits is 7 or 15, never 0. */
        while (leaves_at[bits] == 0) bits--;
        leaves_at[bits]--;
        leaves_at[bits + 1] += 2;
        leaves_at[max_bits]--;
    }
    const uint16_t *node = tree->joined;
    for (unsigned bits = max_bits; bits > 0; bits--) {
        for (; leaves_at[bits]; node++) {
            if (*node >= symbols) continue;
            tree->depth[*node] = (uint8_t)bits;
            leaves_at[bits]--;
        }
    }
}

uint32_t pfc_huffman_lengths(pfc_huffman_tree *tree, const uint16_t *counts, uint32_t symbols,
                             unsigned max_bits, uint8_t *lengths)
{
    uint32_t leaves = 0, used = 0;
    for (uint32_t symbol = 0; symbol < symbols; symbol++) {
        tree->rank[symbol] = (uint32_t)counts[symbol] << 8;
        tree->depth[symbol] = 0;
        if (!counts[symbol]) continue;
        tree->heap[++leaves] = (uint16_t)symbol;
        used = symbol + 1;
    }
    while (leaves < 2) {
        uint32_t filler = used < 3 ? used++ : 0;
        tree->rank[filler] = 1 << 8;
        tree->heap[++leaves] = (uint16_t)filler;
    }
    join_nodes(tree, leaves, (uint16_t)symbols);

    uint16_t leaves_at[PFC_MAX_CODE_BITS + 1] = {0};
    int too_deep = 0;
    tree->depth[tree->heap[1]] = 0;
    for (uint32_t i = 2 * (leaves - 1); i-- > 0;) {
        uint16_t node = tree->joined[i];
        unsigned depth = tree->depth[tree->parent[node]] + 1U;
        too_deep += depth > max_bits;
        tree->depth[node] = (uint8_t)(depth > max_bits ? max_bits : depth);
        if (node < symbols) leaves_at[tree->depth[node]]++;
    }
    if (too_deep) limit_depths(tree, symbols, leaves_at, max_bits, too_deep);
    memcpy(lengths, tree->depth, symbols);
    return used;
}

void pfc_huffman_codes(const uint8_t *lengths, uint32_t symbols, uint16_t *codes)
{
    uint32_t next[PFC_MAX_CODE_BITS + 1] = {0}, code = 0;
    for (uint32_t symbol = 0; symbol < symbols; symbol++) next[lengths[symbol]]++;
    for (unsigned bits = 1; bits <= PFC_MAX_CODE_BITS; bits++) {
        uint32_t count = next[bits];
        next[bits] = code;
        code = (code + count) << 1;
    }
    for (uint32_t symbol = 0; symbol < symbols; symbol++) {
        unsigned bits = lengths[symbol];
        if (bits) codes[symbol] = (uint16_t)pfc_reverse_bits(next[bits]++, bits);
    }
}
