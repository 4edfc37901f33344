/* Flags, spelled as LLVM allows: one dash or two, and `=` or a space before a value.
 *
 * A command declares its flags in one function, which runs once for each flag on the command line
 * and once more for --help. A declaration that matches stores the value and returns true.
 * `spelling` is the names and then any placeholder, as in "output|o=FILE". A NULL `help` hides the
 * flag. Defaults are whatever the variables held before. */
#ifndef CLI_FLAGS_H
#define CLI_FLAGS_H

#include "cli/output.h"

typedef struct cli_parser cli_parser;

typedef struct cli_words {
    const char **items;
    size_t count;
} cli_words;

typedef struct cli_syntax {
    const char *usage;    /* Printed before the flags. */
    const char *examples; /* Printed after them. */
    void (*declare)(cli_parser *parser, void *options);
} cli_syntax;

/* Parses the arguments after the command's name, `argv[0]`, and returns those that are no flags.
 * Handles --help and --version, and fails on a mistake. */
cli_words cli_parse(const cli_syntax *syntax, int argc, char **argv, void *options);

_Noreturn void cli_print_version(void);

/* A heading in --help. */
void cli_heading(cli_parser *parser, const char *title);

/* Takes no value, or `=true`, `=false`, `=1` or `=0`. */
bool cli_switch(cli_parser *parser, const char *spelling, bool *value, const char *help);
/* Takes no value and stores nothing. */
bool cli_mention(cli_parser *parser, const char *spelling, const char *help);
bool cli_text(cli_parser *parser, const char *spelling, const char **value, const char *help);
/* May be repeated. */
bool cli_list(cli_parser *parser, const char *spelling, cli_words *values, const char *help);
bool cli_number(cli_parser *parser, const char *spelling, uint64_t *value, const char *help);
bool cli_signed(cli_parser *parser, const char *spelling, int64_t *value, const char *help);
/* The placeholder lists the choices, as in "failure-mode=any|all|warn". Stores the index. */
bool cli_choice(cli_parser *parser, const char *spelling, int *index, const char *help);
/* A flag of LLVM's that we lack: using it fails, with `reason`. */
void cli_refuse(cli_parser *parser, const char *spelling, const char *reason);

#endif
