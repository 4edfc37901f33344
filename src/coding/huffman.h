/* Huffman codes of limited length. Ties are broken as zlib breaks them. */
#ifndef PFC_CODING_HUFFMAN_H
#define PFC_CODING_HUFFMAN_H

#include "coding/zlib.h"

/* Work space. Nodes are the symbols, then the joins in the order that they are made. */
typedef struct pfc_huffman_tree {
    uint32_t rank[2 * PFC_LITERAL_SYMBOLS]; /* Weight << 8 | height. */
    uint16_t parent[2 * PFC_LITERAL_SYMBOLS];
    uint8_t depth[2 * PFC_LITERAL_SYMBOLS];
    uint16_t joined[2 * PFC_LITERAL_SYMBOLS]; /* Lightest first. */
    uint16_t heap[PFC_LITERAL_SYMBOLS + 1];
} pfc_huffman_tree;

/* Gives each of `symbols` a code length up to `max_bits`, or 0 if it is unused; at least two get a
 * code. Returns the number of symbols up to the last that has one. */
uint32_t pfc_huffman_lengths(pfc_huffman_tree *tree, const uint16_t *counts, uint32_t symbols,
                             unsigned max_bits, uint8_t *lengths);

/* The canonical codes for those lengths, reversed for a stream that fills bytes from bit 0. */
void pfc_huffman_codes(const uint8_t *lengths, uint32_t symbols, uint16_t *codes);

#endif
