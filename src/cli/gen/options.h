/* The flags of `profcodec gen`. */
#ifndef CLI_GEN_OPTIONS_H
#define CLI_GEN_OPTIONS_H

#include "profcodec/gen.h"

/* Text that was not given is NULL. */
typedef struct cli_gen_options {
    const char *binary, *debug_binary, *output;
    const char *script, *unsymbolized; /* Exactly one is given. */
    pfc_gen_options engine;            /* But for its files. */
    pfc_gen_origin origin;
    uint64_t memory_limit; /* In bytes, or 0. */

    bool skip_symbolization;
    pfc_sample_encoding encoding;
    bool lists_symbols;
    pfc_sample_cold cold;           /* But for its threshold. */
    uint64_t hot_count, cold_count; /* UINT64_MAX to take them from the summary. */
    bool nest, also_in_base;
} cli_gen_options;

/* What the process needs beside its arenas, and the least limit that leaves them any use. */
#define CLI_GEN_OVERHEAD ((uint64_t)4 << 20)
#define CLI_GEN_LEAST_LIMIT ((uint64_t)5 << 20)

cli_gen_options cli_gen_parse(int argc, char **argv);

#endif
