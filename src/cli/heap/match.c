/* match: whether a heap profile still fits a build. */
#include "base/arithmetic.h"
#include "base/sort.h"
#include "cli/commands.h"
#include "cli/heap/heap.h"
#include "cli/program.h"
#include "format/memprof/layout.h"
#include "profile/heap/match_build.h"

#include <stdlib.h>

typedef struct request {
    const char *output, *binary;
    pfc_memprof_thresholds thresholds;
    bool prints_match_info;
} request;

static void declare_threshold(cli_parser *parser, const char *spelling, uint32_t *value,
                              const char *help)
{
    uint64_t number;
    if (!cli_number(parser, spelling, &number, help)) return;
    if (number > UINT32_MAX) cli_fail("the threshold %ju is too large", (uintmax_t)number);
    *value = (uint32_t)number;
}

static uint32_t millionths_of(const char *text)
{
    char *end;
    double millionths = strtod(text, &end) * 1e6 + 0.5;
    if (end == text || *end || !(millionths >= 0.5 && millionths <= UINT32_MAX))
        cli_fail("the cold density is a number from 0 to 4294, not '%s'", text);
    return (uint32_t)millionths;
}

static void declare(cli_parser *parser, void *options)
{
    request *self = options;
    const char *density;
    cli_heading(parser, "Flags");
    cli_text(parser, "binary-file|profiled-binary=ELF", &self->binary,
             "The build, with debug info");
    cli_text(parser, "output|o=FILE", &self->output, "Where to write (default: -)");
    cli_switch(parser, "print-match-info|memprof-print-match-info", &self->prints_match_info,
               "List the contexts as opt does for this build's IR");
    cli_heading(parser, "Classes, with LLVM's flags and defaults");
    if (cli_text(parser, "memprof-lifetime-access-density-cold-threshold=X", &density,
                 "Cold is under X accesses a byte and second (0.05)"))
        self->thresholds.cold_density_millionths = millionths_of(density);
    declare_threshold(parser, "memprof-ave-lifetime-cold-threshold=N",
                      &self->thresholds.cold_lifetime_seconds, "...and lives N seconds (200)");
    cli_switch(parser, "memprof-use-hot-hints", &self->thresholds.use_hot, "Have a hot class");
    declare_threshold(parser, "memprof-min-ave-lifetime-access-density-hot-threshold=N",
                      &self->thresholds.hot_density,
                      "Hot is over N accesses a byte and second (1000)");
}

static pfc_bytes as_indexed(const cli_input *input, const pfc_memprof_builder *loaded)
{
    pfc_sink out = {0};
    pfc_arena *arena = cli_arena_open();
    do {
        pfc_status status =
            pfc_memprof_write(loaded, &pfc_memprof_v4, PFC_MEMPROF_DEFAULT_SCHEMA, &out);
        if (status == PFC_LIMIT)
            cli_fail("%s: more than 65535 GUIDs share a hash bucket", input->path);
        if (status != PFC_OK) cli_need(NULL);
    } while (cli_make_room(&out, arena));
    return (pfc_bytes){out.buffer, out.used};
}

/* Checks the whole input by loading it. The matcher reads indexed files, so others become one. So
 * do those that take a look-up for each frame, and that may lack a density. */
static void load(cli_input *input, const char *binary, pfc_memprof_builder *loaded,
                 pfc_memprof *profile)
{
    pfc_error err = {0};
    if (input->format == PFC_FORMAT_CAPTURE)
        cli_input_reject(input, "merge the log first, with the firmware that printed it");
    else if (input->format != PFC_FORMAT_INDEXED && !cli_holds_heap(input))
        cli_input_reject_format(input, "a MemProf profile");
    if (input->problem || !cli_heap_load(input, binary, loaded)) cli_fail("%s", input->problem);
    if (input->format == PFC_FORMAT_INDEXED &&
        pfc_memprof_open(profile, input->file.bytes, &err) == PFC_OK &&
        profile->stack_form == PFC_STACK_RADIX)
        return;
    if (pfc_memprof_open(profile, as_indexed(input, loaded), &err) != PFC_OK)
        cli_input_fail(input, &err);
}

/* ---- opt's lines ---- */

static bool match_before(const void *matches, uint32_t a, uint32_t b)
{
    const pfc_fit_match *items = matches;
    if (items[a].full_id != items[b].full_id) return items[a].full_id < items[b].full_id;
    return items[a].depth < items[b].depth;
}

static void print_match_info(const pfc_fit *fit, pfc_sink *out)
{
    const pfc_array *matches = &fit->matches.array;
    const uint32_t *order =
        cli_need(pfc_sorted_ids(fit->arena, matches->count, match_before, matches->items));
    for (uint32_t i = 0; i < matches->count; i++) {
        const pfc_fit_match *match = pfc_array_at(matches, order[i]);
        if (match->depth == 0) continue;
        cli_print(out,
                  "MemProf %s context with id %ju has total profiled size %ju is matched with %ju "
                  "frames\n",
                  pfc_memprof_class_name(match->context->allocation_class),
                  (uintmax_t)match->full_id, (uintmax_t)match->context->total_size,
                  (uintmax_t)match->depth);
    }
}

/* ---- The report ---- */

typedef enum list { HINTED, UNHINTED, STALE_SITES, STALE_CALLERS, LIST_COUNT } list;

static const char *const titles[LIST_COUNT] = {
    "Allocation sites that match, and get hints",
    "Allocation sites that match, but get no hints: LLVM has them only for operator new",
    "Allocation sites that no longer match", "Callers that no longer match, above sites that do"};

typedef struct listing {
    const pfc_fit *fit;
    list which;
} listing;

/* What a place adds to a list, which is nothing if it does not belong there. */
static pfc_tally share_of(const listing *self, uint32_t id)
{
    const pfc_fit_place *place = pfc_array_at(&self->fit->places.array, id);
    static const list by_callee[] = {
        [PFC_CALLS_NOTHING] = STALE_SITES, [PFC_CALLS_OTHER] = UNHINTED, [PFC_CALLS_NEW] = HINTED};
    if (self->which == STALE_CALLERS) return place->cut_off;
    return self->which == by_callee[place->callee] ? place->allocated : (pfc_tally){0};
}

static bool is_larger(const void *context, uint32_t a, uint32_t b)
{
    const listing *self = context;
    const pfc_fit_place *places = self->fit->places.array.items;
    uint64_t first = share_of(self, a).bytes, second = share_of(self, b).bytes;
    return first != second ? first > second : places[a].id < places[b].id;
}

static void print_stale_place(const pfc_fit *fit, const pfc_memprof_frame *frame, pfc_sink *out)
{
    pfc_bytes name = pfc_fit_name(fit, frame->function);
    if (name.size == 0) {
        cli_print(out, "function 0x%016jx is not in this build", (uintmax_t)frame->function);
        return;
    }
    pfc_put_printable(out, name);
    /* An optimizer's line 0, less the function's first line. */
    if (frame->line_offset > UINT16_MAX)
        PFC_PUT(out, " had a call without a line of its own");
    else
        cli_print(out, " has no call at line +%u, column %u", frame->line_offset, frame->column);
}

static void print_row(const listing *self, uint32_t id, pfc_sink *out)
{
    const pfc_fit_place *place = pfc_array_at(&self->fit->places.array, id);
    pfc_tally share = share_of(self, id);
    const char *class = place->is_mixed ? "mixed" : pfc_memprof_class_name(place->allocation_class);
    cli_print(out, "%12ju %12ju %9ju  %-8s ", (uintmax_t)share.bytes, (uintmax_t)share.cold_bytes,
              (uintmax_t)share.contexts, self->which == STALE_CALLERS ? "-" : class);
    if (place->callee) {
        pfc_put_printable(out, place->source.file);
        cli_print(out, ":%u:%u in ", place->source.line, place->source.column);
        pfc_put_printable(out, place->source.name);
    } else {
        print_stale_place(self->fit, &place->frame, out);
    }
    PFC_PUT(out, "\n");
}

/* Prints the list, unless it is empty, and returns its sum. */
static pfc_tally print_list(const listing *self, pfc_sink *out)
{
    uint32_t count = self->fit->places.array.count;
    const uint32_t *order = cli_need(pfc_sorted_ids(self->fit->arena, count, is_larger, self));
    pfc_tally sum = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (share_of(self, order[i]).contexts == 0) continue;
        if (sum.contexts == 0)
            cli_print(out, "%s:\n%12s %12s %9s  %-8s %s\n", titles[self->which], "Bytes",
                      "Cold bytes", "Contexts", "Class", "Place");
        print_row(self, order[i], out);
        pfc_tally_add(&sum, share_of(self, order[i]));
    }
    if (sum.contexts) PFC_PUT(out, "\n");
    return sum;
}

/* The share is rounded down, so that only the whole is 100%. */
static void print_share(pfc_sink *out, const char *label, pfc_tally part, pfc_tally whole)
{
    uint64_t tenths = whole.bytes ? pfc_mul_div(part.bytes, 1000, whole.bytes) : 0;
    cli_print(out, "%-24s%ju of %ju contexts, %ju of %ju bytes (%ju.%ju%%)\n", label,
              (uintmax_t)part.contexts, (uintmax_t)whole.contexts, (uintmax_t)part.bytes,
              (uintmax_t)whole.bytes, (uintmax_t)(tenths / 10), (uintmax_t)(tenths % 10));
}

static void print_report(const pfc_fit *fit, pfc_sink *out)
{
    pfc_tally sums[LIST_COUNT];
    for (list which = HINTED; which < LIST_COUNT; which++)
        sums[which] = print_list(&(listing){fit, which}, out);
    pfc_tally matched = sums[HINTED], all = sums[STALE_SITES];
    pfc_tally_add(&matched, sums[UNHINTED]);
    pfc_tally_add(&all, matched);
    print_share(out, "Matched:", matched, all);
    print_share(out, "  with hints:", sums[HINTED], all);
    print_share(out, "  with a stale caller:", sums[STALE_CALLERS], all);
}

static void check_fit(const pfc_fit *fit, const cli_input *input, cli_program *program)
{
    if (fit->err->status == PFC_LIMIT && !fit->err->section)
        cli_fail("%s: %s", input->path, fit->err->what);
    cli_program_check(program, fit->err);
}

int cli_match(int argc, char **argv)
{
    static const cli_syntax syntax = {
        "Usage: profcodec match [FLAG...] PROFILE --binary-file ELF\n\n"
        "Says whether a heap profile still fits a build: the allocation sites that a compiler\n"
        "would match, with their classes and bytes, and the sites and callers that have moved.\n",
        "  profcodec match heap.profdata --binary-file firmware.elf\n"
        "  profcodec match heap.profdata --binary-file app --print-match-info\n",
        declare};
    request self = {.output = "-", .thresholds = pfc_memprof_default_thresholds};
    cli_words paths = cli_parse(&syntax, argc, argv, &self);
    if (paths.count != 1 || !self.binary) cli_fail("match takes one profile and --binary-file ELF");
    cli_input input = cli_input_require(paths.items[0]);
    free(paths.items);
    pfc_memprof_builder loaded;
    pfc_memprof profile;
    pfc_memprof_init(&loaded, cli_arena_open());
    load(&input, self.binary, &loaded, &profile);

    cli_program *program = cli_program_open(self.binary);
    pfc_new_finder finder;
    pfc_error err = {0};
    pfc_fit fit = {.profile = &profile,
                   .thresholds = &self.thresholds,
                   .symbolizer = cli_program_symbolizer(program),
                   .finder = &finder,
                   .arena = cli_arena_open(),
                   .err = &err};
    if (!pfc_new_finder_init(&finder, &program->elf, fit.arena)) cli_need(NULL);
    if (!finder.decode)
        cli_note("%s: its calls cannot be followed, so any code at a site counts as its call",
                 self.binary);
    if ((self.prints_match_info ? pfc_fit_contexts : pfc_fit_places)(&fit, &loaded) != PFC_OK)
        check_fit(&fit, &input, program);
    cli_program_warn_of_line_tables(program, fit.file_with_only_lines);
    pfc_sink *out = cli_output_open(self.output, CLI_TEXT);
    (self.prints_match_info ? print_match_info : print_report)(&fit, out);
    cli_output_close(out, PFC_OK);
    return EXIT_SUCCESS;
}
