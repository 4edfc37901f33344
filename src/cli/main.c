#include "cli/commands.h"
#include "cli/flags.h"
#include "cli/response.h"
#include "posix/posix.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} commands[] = {
    {"merge", cli_merge, "Merge profiles, or convert one to another format or version"},
    {"show", cli_show, "Print a profile"},
    {"overlap", cli_overlap, "Measure how alike two profiles are"},
    {"check", cli_check, "Validate files, and say which LLVM releases read them"},
    {"report", cli_report, "Draw a flame graph, or list the top functions"},
    {"match", cli_match, "Say whether a heap profile still fits a build"},
    {"gen", cli_gen, "Make a sample profile from a perf trace"},
};

static int print_help(void)
{
    pfc_sink *out = cli_output_open("-", CLI_TEXT);
    PFC_PUT(out, "Usage: profcodec COMMAND [FLAG...] FILE...\n\n"
                 "Reads, merges and writes LLVM's profile formats.\n\nCommands:\n");
    for (size_t i = 0; i < PFC_COUNT(commands); i++)
        cli_print(out, "  %-9s%s\n", commands[i].name, commands[i].summary);
    PFC_PUT(out, "\nExamples:\n"
                 "  profcodec merge *.profraw -o app.profdata\n"
                 "  profcodec merge console.log --binary-file firmware.elf -o app.profdata\n"
                 "  profcodec merge heap.profdata --memprof-version=4 -o heap-v4.profdata\n"
                 "  profcodec check app.profdata\n"
                 "\n'profcodec COMMAND --help' lists a command's flags; --version gives ours.\n");
    cli_output_close(out, PFC_OK);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    cli_expand_response_files(&argc, &argv);
    if (argc < 2) cli_fail("no command given; see 'profcodec --help'");
    pfc_posix_guard_inputs();
    for (size_t i = 0; i < PFC_COUNT(commands); i++)
        if (strcmp(argv[1], commands[i].name) == 0) return commands[i].run(argc - 1, argv + 1);
    const char *word = argv[1] + strspn(argv[1], "-");
    if (strcmp(word, "help") == 0 || strcmp(word, "h") == 0) return print_help();
    if (strcmp(word, "version") == 0) cli_print_version();
    if (strcmp(word, "order") == 0) cli_fail("the order command is not supported");
    cli_fail("unknown command '%s'; see 'profcodec --help'", argv[1]);
}
