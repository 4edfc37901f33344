/* Choosing the indexed version that a merge writes. */
#ifndef CLI_INSTR_VERSIONS_H
#define CLI_INSTR_VERSIONS_H

#include "cli/instr/instr.h"

/* A limit that an indexed input puts on the output. */
typedef struct cli_version_bound {
    uint32_t version; /* 0 for none. */
    uint32_t input_version;
    const char *path;
} cli_version_bound;

/* Start with all zeros. */
typedef struct cli_versions {
    uint32_t suitable; /* The newest of those that suit the inputs' toolchains. */
    uint32_t idle;     /* The same for inputs with no functions, in case there are no others. */
    cli_version_bound lowest, highest;
} cli_versions;

void cli_versions_note(cli_versions *versions, const pfc_instr_profile *profile, const char *path);

/* Fails if no version keeps the inputs' meaning, and warns of what one that was asked for drops. */
uint32_t cli_versions_choose(const cli_versions *versions, const pfc_llvm_release *asked_for,
                             const pfc_instr_profile *merged, bool has_heap);

#endif
