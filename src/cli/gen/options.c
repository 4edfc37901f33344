#include "cli/gen/options.h"

#include "base/arithmetic.h"
#include "base/scan.h"
#include "cli/flags.h"

#include <string.h>

enum { TEXT, BINARY, EXTBINARY, GCC };

typedef struct flags {
    cli_gen_options options;
    int format;
    bool use_offset, from_image;
} flags;

/* A negative number is no limit. */
static void declare_limit(cli_parser *parser, const char *spelling, size_t *limit, const char *help)
{
    int64_t value;
    if (cli_signed(parser, spelling, &value, help))
        *limit = value < 0 ? SIZE_MAX : (size_t)pfc_min((uint64_t)value, SIZE_MAX);
}

static uint64_t parse_memory_limit(const char *text)
{
    static const char units[] = "KkMmGg";
    pfc_bytes rest = pfc_bytes_of(text);
    uint64_t size;
    bool has_number = pfc_consume_number(&rest, 10, &size);
    const char *unit = rest.size ? strchr(units, rest.data[0]) : NULL;
    if (has_number && unit) {
        size = pfc_saturating_mul(size, UINT64_C(1024) << (unit - units) / 2 * 10);
        rest = pfc_bytes_from(rest, 1);
        if (!pfc_consume(&rest, PFC_TEXT("iB"))) pfc_consume(&rest, PFC_TEXT("B"));
    }
    if (!has_number || rest.size || size < CLI_GEN_LEAST_LIMIT || size > SIZE_MAX / 2)
        cli_fail("--memory-limit takes a size of at least 5M, such as 256M or 2G, not '%s'", text);
    return size;
}

/* For a step of LLVM's that we lack: it may be switched off. */
static void declare_absent(cli_parser *parser, const char *name, const char *reason)
{
    bool wanted;
    if (cli_switch(parser, name, &wanted, NULL) && wanted)
        cli_fail("--%s is not supported: %s", name, reason);
}

static void declare_refusals(cli_parser *parser)
{
    const char *no_inference = "frames that tail calls removed are not inferred";
    declare_absent(parser, "csspgo-preinliner",
                   "there is no pre-inliner; the compiler decides from the contexts");
    declare_absent(parser, "infer-missing-frames", no_inference);
    cli_refuse(parser, "max-search-depth", no_inference);
    declare_absent(parser, "update-total-samples", "totals are counted as by LLVM's default");
    declare_absent(parser, "fill-zero-for-all-funcs", "use --populate-profile-symbol-list");
    cli_refuse(parser, "perfdata|pd",
               "pipe `perf script --show-mmap-events -F ip,dso,brstack` into --perfscript=-");
    cli_refuse(parser, "llvm-sample-profile", "use `profcodec merge --sample`");
    cli_refuse(parser, "dwp", "build without -gsplit-dwarf, or with pseudo probes");
    cli_refuse(parser, "kernel", "only user programs and firmware are");
    cli_refuse(parser, "data-access-perftrace", "only branches and stacks are read");
    cli_refuse(parser, "load-function-from-symbol",
               "with probes, functions always come from the symbols");
    cli_refuse(parser, "show-density|profile-density-threshold|profile-density-cutoff-hot",
               "density is not estimated");
    cli_refuse(parser,
               "show-disassembly-only|disassemble-functions|show-source-locations|show-pseudo-"
               "probe|show-canonical-fname",
               "there is no disassembler; use llvm-objdump");
    cli_refuse(parser, "show-mmap-events|show-detailed-warning",
               "it only helps to debug llvm-profgen");
}

static void declare_contexts(cli_parser *parser, cli_gen_options *options)
{
    pfc_gen_options *engine = &options->engine;
    const char *size;
    uint64_t depth;
    cli_heading(parser, "Contexts");
    cli_switch(parser, "ignore-stack-samples", &engine->ignore_stacks,
               "Make a profile without contexts");
    declare_limit(parser, "compress-recursion=N", &engine->longest_recursion,
                  "Drop repeats of up to N frames (default -1: any)");
    declare_limit(parser, "csprof-max-context-depth=N", &engine->max_callers,
                  "Keep the last N callers (default -1: all)");
    declare_limit(parser, "csprof-max-unsymbolized-context-depth=N",
                  &engine->max_unsymbolized_callers,
                  "With probes: the same, not counting inlined ones");
    if (cli_text(parser, "memory-limit=SIZE", &size,
                 "Fold cold contexts to stay within, say, 256M"))
        options->memory_limit = parse_memory_limit(size);
    cli_switch(parser, "csprof-merge-cold-context", &options->cold.merge,
               "Merge cold contexts into shorter ones");
    if (cli_number(parser, "csprof-max-cold-context-depth=N", &depth,
                   "Frames that those keep (default 1)")) {
        if (!depth)
            cli_fail("--csprof-max-cold-context-depth counts the leaf, so it is at least 1");
        options->cold.depth = (uint32_t)pfc_min(depth, UINT32_MAX);
    }
    cli_switch(parser, "trim-cold-profile", &options->cold.trim, "Drop what is cold");
    cli_number(parser, "profile-summary-hot-count=N", &options->hot_count,
               "A context is cold below N");
    cli_number(parser, "profile-summary-cold-count=N", &options->cold_count,
               "Without contexts, a function is cold below N");
    cli_switch(parser, "gen-cs-nested-profile", &options->nest, "Turn contexts into inlinees");
    cli_switch(parser, "generate-merged-base-profiles", &options->also_in_base,
               "And add each to its function's own profile");
}

static void declare(cli_parser *parser, void *context)
{
    flags *given = context;
    cli_gen_options *options = &given->options;
    cli_heading(parser, "Input");
    cli_text(parser, "binary=FILE", &options->binary, "The program that ran");
    cli_text(parser, "debug-binary=FILE", &options->debug_binary,
             "Its debug info, if that is kept apart");
    cli_text(parser, "perfscript|ps=FILE", &options->script,
             "A trace from `perf script`; - is standard input");
    cli_text(parser, "unsymbolized-profile|up=FILE", &options->unsymbolized,
             "Or what --skip-symbolization wrote");
    cli_number(parser, "pid=N", &options->engine.process,
               "Take the load address from this process");
    cli_switch(parser, "use-dwarf-correlation", &options->engine.by_line,
               "Count by line, even if there are probes");

    cli_heading(parser, "Output");
    cli_text(parser, "output|o=FILE", &options->output, "Where to write; - is standard output");
    if (cli_choice(parser, "format=text|binary|extbinary|gcc", &given->format, NULL) &&
        given->format == GCC)
        cli_fail("--format=gcc is not supported: LLVM cannot write it either");
    cli_choice(parser, "format=text|binary|extbinary", &given->format, "The default is extbinary");
    cli_switch(parser, "use-md5", &options->encoding.use_md5, "Store names as hashes (extbinary)");
    cli_switch(parser, "populate-profile-symbol-list", &options->lists_symbols,
               "List the program's functions (extbinary)");
    cli_switch(parser, "skip-symbolization", &options->skip_symbolization,
               "Write the counts of addresses instead");
    cli_switch(parser, "use-offset", &given->use_offset,
               "Those count from the code's page (default true)");
    cli_switch(parser, "use-first-loadable-segment-as-base", &given->from_image,
               "Or from the first segment's");
    declare_contexts(parser, options);
    declare_refusals(parser);
}

static void check(const cli_gen_options *options, cli_words operands)
{
    if (operands.count)
        cli_fail("unexpected '%s'; name the trace with --perfscript", operands.items[0]);
    if (!options->binary) cli_fail("name the program that ran with --binary");
    if (!options->script == !options->unsymbolized)
        cli_fail("name one input, with --perfscript or --unsymbolized-profile");
    if (!options->output) cli_fail("name the output with -o");
    bool needs_extbinary = options->encoding.use_md5 || options->lists_symbols;
    if (needs_extbinary && options->encoding.format != PFC_FORMAT_SAMPLE_EXTBINARY)
        cli_fail("--use-md5 and --populate-profile-symbol-list need --format=extbinary");
}

cli_gen_options cli_gen_parse(int argc, char **argv)
{
    static const pfc_format formats[] = {[TEXT] = PFC_FORMAT_SAMPLE_TEXT,
                                         [BINARY] = PFC_FORMAT_SAMPLE_BINARY,
                                         [EXTBINARY] = PFC_FORMAT_SAMPLE_EXTBINARY};
    static const cli_syntax syntax = {
        "Usage: profcodec gen --binary PROGRAM --perfscript TRACE -o PROFILE [flags]\n\n"
        "Makes a sample profile from branch records, stacks or plain addresses. It takes\n"
        "llvm-profgen's flags, but keeps every context by default.\n",
        "  perf script --show-mmap-events -F ip,dso,brstack |\n"
        "      profcodec gen --binary app --perfscript - -o app.prof --memory-limit 1G\n"
        "  profcodec gen --binary app --perfscript app.perf --format text -o - \\\n"
        "      --csprof-max-context-depth 2\n",
        declare,
    };
    flags given = {
        .options = {.engine = pfc_gen_defaults(),
                    .cold.depth = 1,
                    .hot_count = UINT64_MAX,
                    .cold_count = UINT64_MAX},
        .format = EXTBINARY,
        .use_offset = true,
    };
    cli_words operands = cli_parse(&syntax, argc, argv, &given);
    cli_gen_options options = given.options;
    options.encoding.format = formats[given.format];
    options.engine.keep_all_branches = options.skip_symbolization;
    options.origin = given.from_image ? PFC_GEN_FROM_IMAGE : PFC_GEN_FROM_CODE;
    if (!given.use_offset) options.origin = PFC_GEN_FROM_ZERO;
    check(&options, operands);
    return options;
}
