/* What `check` learns about one file, gathered for printing as text or JSON. */
#ifndef CLI_FINDINGS_H
#define CLI_FINDINGS_H

#include "cli/input.h"

typedef struct cli_fact {
    const char *key; /* In lower case, with underscores. */
    char *text;      /* NULL for a number. */
    uint64_t number;
} cli_fact;

typedef struct cli_findings {
    pfc_arena *arena;   /* Free for a checker's own use too. */
    const char *binary; /* --binary-file, or NULL. */
    pfc_array facts;
    /* Bit N is set while LLVM N may read the file. It starts full and checkers clear bits. */
    uint32_t releases;
} cli_findings;

/* A checker reads its whole input. It reports a fault in `err`, or by rejecting the input. */
typedef void cli_checker(cli_input *input, cli_findings *findings, pfc_error *err);

void cli_found_number(cli_findings *findings, const char *key, uint64_t number);
/* Takes over `text`, which comes from cli_format. */
void cli_found_text(cli_findings *findings, const char *key, char *text);

/* Keeps only the releases from `oldest` to `newest`. */
void cli_found_releases(cli_findings *findings, unsigned oldest, unsigned newest);

#endif
