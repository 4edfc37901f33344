#include "cli/flags.h"

#include "base/scan.h"
#include "profcodec/indexed.h"

#include <stdlib.h>
#include <string.h>

enum { HELP_COLUMN = 34 };

struct cli_parser {
    pfc_sink *help;    /* Set while printing --help, when nothing matches. */
    const char *flag;  /* As typed. */
    pfc_bytes name;    /* Less its dashes and value. */
    const char *value; /* What follows `=`, or NULL. */
    char **next, **end;
    bool matched;
};

static void append(cli_words *words, const char *word)
{
    words->items = cli_grow(words->items, words->count, sizeof word);
    words->items[words->count++] = word;
}

/* The position of `word` among `words`, which `|` separates, or -1. */
static int index_in(pfc_bytes words, pfc_bytes word)
{
    for (int index = 0; words.size; index++)
        if (pfc_bytes_equal(pfc_split(&words, '|'), word)) return index;
    return -1;
}

static void print_flag(pfc_sink *out, pfc_bytes names, pfc_bytes placeholder, const char *help)
{
    size_t start = out->position;
    for (const char *separator = "  "; names.size; separator = ", ") {
        pfc_bytes name = pfc_split(&names, '|');
        cli_print(out, "%s%s%.*s", separator, name.size > 1 ? "--" : "-", CLI_BYTES(name));
    }
    if (placeholder.size) cli_print(out, "=%.*s", CLI_BYTES(placeholder));
    size_t width = out->position - start;
    if (width + 2 > HELP_COLUMN) {
        PFC_PUT(out, "\n");
        width = 0;
    }
    pfc_put_spaces(out, HELP_COLUMN - width);
    cli_print(out, "%s\n", help);
}

static bool matches(cli_parser *parser, const char *spelling, const char *help)
{
    pfc_bytes placeholder = pfc_bytes_of(spelling), names = pfc_split(&placeholder, '=');
    if (parser->help && help) print_flag(parser->help, names, placeholder, help);
    if (parser->help || parser->matched) return false;
    return parser->matched = index_in(names, parser->name) >= 0;
}

static _Noreturn void fail_value(const cli_parser *parser, const char *value, const char *wanted)
{
    cli_fail("--%.*s takes %s, not '%s'", CLI_BYTES(parser->name), wanted, value);
}

void cli_heading(cli_parser *parser, const char *title)
{
    if (parser->help) cli_print(parser->help, "\n%s:\n", title);
}

bool cli_switch(cli_parser *parser, const char *spelling, bool *value, const char *help)
{
    if (!matches(parser, spelling, help)) return false;
    const char *text = parser->value ? parser->value : "1";
    int index = index_in(PFC_TEXT("0|1|false|true|False|True|FALSE|TRUE"), pfc_bytes_of(text));
    if (index < 0) fail_value(parser, text, "true or false");
    *value = index % 2;
    return true;
}

bool cli_mention(cli_parser *parser, const char *spelling, const char *help)
{
    if (!matches(parser, spelling, help)) return false;
    if (parser->value) fail_value(parser, parser->value, "no value");
    return true;
}

bool cli_text(cli_parser *parser, const char *spelling, const char **value, const char *help)
{
    if (!matches(parser, spelling, help)) return false;
    if (!parser->value && parser->next == parser->end) cli_fail("%s needs a value", parser->flag);
    *value = parser->value ? parser->value : *parser->next++;
    return true;
}

bool cli_list(cli_parser *parser, const char *spelling, cli_words *values, const char *help)
{
    const char *text;
    if (!cli_text(parser, spelling, &text, help)) return false;
    append(values, text);
    return true;
}

bool cli_number(cli_parser *parser, const char *spelling, uint64_t *value, const char *help)
{
    const char *text;
    if (!cli_text(parser, spelling, &text, help)) return false;
    if (!pfc_parse_number(pfc_bytes_of(text), 0, value)) fail_value(parser, text, "a whole number");
    return true;
}

bool cli_signed(cli_parser *parser, const char *spelling, int64_t *value, const char *help)
{
    const char *text;
    uint64_t magnitude;
    if (!cli_text(parser, spelling, &text, help)) return false;
    bool negative = text[0] == '-';
    if (!pfc_parse_number(pfc_bytes_of(text + negative), 0, &magnitude) || magnitude > INT64_MAX)
        fail_value(parser, text, "an integer");
    *value = negative ? -(int64_t)magnitude : (int64_t)magnitude;
    return true;
}

bool cli_choice(cli_parser *parser, const char *spelling, int *index, const char *help)
{
    const char *text;
    if (!cli_text(parser, spelling, &text, help)) return false;
    const char *choices = strchr(spelling, '=') + 1;
    *index = index_in(pfc_bytes_of(choices), pfc_bytes_of(text));
    if (*index < 0) fail_value(parser, text, choices);
    return true;
}

void cli_refuse(cli_parser *parser, const char *spelling, const char *reason)
{
    if (matches(parser, spelling, NULL))
        cli_fail("--%.*s is not supported: %s", CLI_BYTES(parser->name), reason);
}

static _Noreturn void print_help(const cli_syntax *syntax, void *options)
{
    cli_parser parser = {.help = cli_output_open("-", CLI_TEXT)};
    pfc_put_text(parser.help, syntax->usage);
    syntax->declare(&parser, options);
    cli_heading(&parser, "Examples");
    pfc_put_text(parser.help, syntax->examples);
    cli_output_close(parser.help, PFC_OK);
    exit(EXIT_SUCCESS);
}

void cli_print_version(void)
{
    pfc_sink *out = cli_output_open("-", CLI_TEXT);
    cli_print(out, "profcodec %s\nReads the profiles of LLVM %d to %d.\n", PFC_VERSION,
              PFC_LLVM_OLDEST, PFC_LLVM_NEWEST);
    cli_output_close(out, PFC_OK);
    exit(EXIT_SUCCESS);
}

cli_words cli_parse(const cli_syntax *syntax, int argc, char **argv, void *options)
{
    cli_words operands = {0};
    cli_parser parser = {.next = argv + 1, .end = argv + argc};
    for (bool flags_ended = false; parser.next < parser.end;) {
        const char *word = *parser.next++;
        if (flags_ended || word[0] != '-' || word[1] == '\0') {
            append(&operands, word);
        } else if (strcmp(word, "--") == 0) {
            flags_ended = true;
        } else {
            const char *name = word + 1 + (word[1] == '-'), *equals = strchr(name, '=');
            parser.flag = word;
            parser.name = (pfc_bytes){(const uint8_t *)name, strcspn(name, "=")};
            parser.value = equals ? equals + 1 : NULL;
            parser.matched = false;
            if (cli_mention(&parser, "help|h|help-hidden", NULL)) print_help(syntax, options);
            if (cli_mention(&parser, "version", NULL)) cli_print_version();
            syntax->declare(&parser, options);
            if (!parser.matched)
                cli_fail("unknown flag %s; see 'profcodec %s --help'", word, argv[0]);
        }
    }
    return operands;
}
