#include "coding/blake3.h"

enum { BLOCK = 64, CHUNK = 1024, ROUNDS = 7 };
enum { CHUNK_START = 1, CHUNK_END = 2, PARENT = 4, ROOT = 8 };

static const uint32_t initial[8] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                                    0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};

static uint32_t rotate_right(uint32_t word, unsigned bits)
{
    return word >> bits | word << (32 - bits);
}

/* Mixes the four columns and then the four diagonals. `order` says where each word now is. */
static inline void run_round(uint32_t *state, const uint8_t *block, const uint8_t *order)
{
    PFC_UNROLL
    for (unsigned step = 0; step < 8; step++) {
        unsigned slant = step >> 2;
        uint32_t *a = &state[step & 3], *b = &state[4 + ((step + slant) & 3)];
        uint32_t *c = &state[8 + ((step + 2 * slant) & 3)];
        uint32_t *d = &state[12 + ((step + 3 * slant) & 3)];
        PFC_UNROLL
        for (unsigned half = 0; half < 2; half++) {
            *a += *b + pfc_load_u32(block + 4 * *order++);
            *d = rotate_right(*d ^ *a, 16 - 8 * half);
            *c += *d;
            *b = rotate_right(*b ^ *c, 12 - 5 * half);
        }
    }
}

/* Folds the block into the chain. Parents and the first block of a chunk start a new one. */
static void compress(pfc_blake3 *hasher, uint32_t chunk, uint32_t size, uint32_t flags)
{
    static const uint8_t permutation[16] = {2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8};
    uint32_t state[16];
    uint8_t order[16];
    memcpy(state, flags & (CHUNK_START | PARENT) ? initial : hasher->chain, sizeof initial);
    memcpy(state + 8, initial, sizeof initial / 2);
    state[12] = chunk;
    state[13] = 0;
    state[14] = size;
    state[15] = flags;
    PFC_UNROLL
    for (unsigned i = 0; i < 16; i++) order[i] = (uint8_t)i;
    PFC_UNROLL
    for (int round = 0; round < ROUNDS; round++) {
        run_round(state, hasher->block, order);
        PFC_UNROLL
        for (int i = 0; i < 16; i++) order[i] = permutation[order[i]];
    }
    for (int i = 0; i < 8; i++) hasher->chain[i] = state[i] ^ state[i + 8];
    memset(hasher->block, 0, BLOCK);
}

/* Compresses the block that holds the last byte. If that ends a chunk, joins the chunk with the
 * subtrees to its left: those of its own height, or all of them for the root. */
static void close_block(pfc_blake3 *hasher, uint32_t root)
{
    uint32_t start = (hasher->size - (hasher->size > 0)) & ~(uint32_t)(BLOCK - 1);
    uint32_t chunk = start / CHUNK, flags = start % CHUNK ? 0 : CHUNK_START;
    if (root || hasher->size % CHUNK == 0) flags |= CHUNK_END;
    compress(hasher, chunk, hasher->size - start, chunk ? flags : flags | root);
    if (!(flags & CHUNK_END)) return;

    uint32_t (*subtree)[8] = hasher->subtrees;
    for (; root ? chunk : chunk & 1; chunk >>= 1, subtree++) {
        if (!(chunk & 1)) continue;
        for (int i = 0; i < 16; i++)
            pfc_store_u32(hasher->block + 4 * i, i < 8 ? (*subtree)[i] : hasher->chain[i - 8]);
        compress(hasher, 0, BLOCK, chunk > 1 ? PARENT : PARENT | root);
    }
    if (!root) memcpy(subtree, hasher->chain, sizeof *subtree);
}

void pfc_blake3_begin(pfc_blake3 *hasher)
{
    memset(hasher, 0, offsetof(pfc_blake3, subtrees));
}

void pfc_blake3_add(pfc_blake3 *hasher, const uint8_t *data, size_t size)
{
    while (size) {
        size_t used = hasher->size % BLOCK, part = size < BLOCK - used ? size : BLOCK - used;
        /* Only now is it known that the full block was not the last. */
        if (used == 0 && hasher->size) close_block(hasher, 0);
        memcpy(hasher->block + used, data, part);
        hasher->size += (uint32_t)part;
        data += part;
        size -= part;
    }
}

uint64_t pfc_blake3_end(pfc_blake3 *hasher)
{
    close_block(hasher, ROOT);
    return hasher->chain[0] | (uint64_t)hasher->chain[1] << 32;
}
