/* report: its flags, and the choice of format. */
#include "cli/commands.h"
#include "cli/report/load.h"
#include "cli/report/table.h"
#include "coding/gzip.h"
#include "format/export/export.h"

#include <stdlib.h>
#include <string.h>

/* Both are in the order of their flag's choices. */
enum { FORMAT_UNSTATED = -1, FORMAT_TABLE, FORMAT_SVG, FORMAT_FOLDED, FORMAT_PPROF };
static const uint32_t heap_weights[] = {PFC_HEAP_BYTES, PFC_HEAP_BLOCKS, PFC_HEAP_COLD_BYTES,
                                        PFC_HEAP_LIVE_BYTES};

typedef struct request {
    cli_report_source source;
    const char *output, *title;
    int format, weight;
    uint64_t rows;
    bool has_weight, has_rows;
} request;

static void declare(cli_parser *parser, void *options)
{
    request *self = options;
    cli_report_source *source = &self->source;
    int mode;
    cli_heading(parser, "Flags");
    cli_text(parser, "output|o=FILE", &self->output, "Where to write (default: -)");
    cli_choice(parser, "format=table|svg|folded|pprof", &self->format,
               "Default: by .txt, .svg, .folded, .pb.gz or .pb");
    cli_text(parser, "binary-file|profiled-binary|debug-info=ELF", &source->binary,
             "The program, for names and source lines");
    self->has_weight |= cli_choice(parser, "weight=bytes|blocks|cold|live", &self->weight,
                                   "What to measure of a heap (default: bytes)");
    self->has_rows |=
        cli_number(parser, "topn=N", &self->rows, "The table's rows (default: 20; 0 for all)");
    cli_text(parser, "title=TEXT", &self->title, "The flame graph's title");

    cli_heading(parser, "For an input that holds several profiles");
    if (cli_mention(parser, "memory", "Report the heap")) source->kind = CLI_REPORT_HEAP;
    if (cli_mention(parser, "sample", "Report the samples")) source->kind = CLI_REPORT_SAMPLES;
    if (cli_mention(parser, "instr", "Report the counters")) source->kind = CLI_REPORT_COUNTERS;
    if (cli_choice(parser, "failure-mode=any|all", &mode,
                   "Fail if any capture is damaged (default), or if all are"))
        source->failure_mode = (cli_failure_mode)mode;
    cli_device_declare(parser, CLI_SHOW, &source->device);
}

static bool ends_with(const char *text, const char *ending)
{
    return strlen(text) >= strlen(ending) &&
           strcasecmp(text + strlen(text) - strlen(ending), ending) == 0;
}

static int format_of(const char *path)
{
    static const struct {
        const char *ending;
        int format;
    } endings[] = {{".txt", FORMAT_TABLE},   {".svg", FORMAT_SVG},  {".folded", FORMAT_FOLDED},
                   {".pb.gz", FORMAT_PPROF}, {".pb", FORMAT_PPROF}, {".pprof", FORMAT_PPROF}};
    if (strcmp(path, "-") == 0) return FORMAT_TABLE;
    for (size_t i = 0; i < PFC_COUNT(endings); i++)
        if (ends_with(path, endings[i].ending)) return endings[i].format;
    cli_fail("%s: end the name in .txt, .svg, .folded, .pb.gz or .pb, or give --format", path);
}

static uint32_t choose_metric(const request *self, cli_report_kind kind, const pfc_call_tree *tree)
{
    if (kind != CLI_REPORT_HEAP && self->has_weight) cli_fail("--weight is for heap profiles");
    uint32_t metric = kind == CLI_REPORT_HEAP ? heap_weights[self->weight] : 0;
    if (pfc_tree_measures(tree, metric)) return metric;
    if (metric == PFC_HEAP_COLD_BYTES)
        cli_fail("%s: the device counted no accesses, so it is not known what is cold",
                 self->source.path);
    cli_fail("%s: only a device's console log says what is still live", self->source.path);
}

/* A path's last part, as one of the tree's strings. */
static uint32_t add_base_name(pfc_call_tree *tree, const char *path)
{
    return pfc_tree_add_string(tree, pfc_bytes_of(basename(path)));
}

static pfc_status write_svg(const request *self, pfc_call_tree *tree, pfc_flame_view view,
                            pfc_sink *out)
{
    const char *subject = self->source.binary ? self->source.binary : self->source.path;
    uint32_t title = self->title ? pfc_tree_add_string(tree, pfc_bytes_of(self->title))
                                 : add_base_name(tree, subject);
    return pfc_export_svg(tree, view, title, cli_arena_open(), out);
}

static pfc_status write_pprof(const request *self, pfc_call_tree *tree, uint32_t metric,
                              pfc_sink *out)
{
    uint32_t program = self->source.binary ? add_base_name(tree, self->source.binary) : 0;
    pfc_arena *scratch = cli_arena_open();
    if (!ends_with(self->output, ".gz"))
        return pfc_export_pprof(tree, metric, program, scratch, out);

    pfc_sink plain = {0};
    do {
        if (pfc_export_pprof(tree, metric, program, scratch, &plain) != PFC_OK) cli_need(NULL);
    } while (cli_make_room(&plain, scratch));
    pfc_gzip(out, (pfc_bytes){plain.buffer, plain.used}, PFC_EFFORT_FAST, scratch);
    return pfc_sink_flush(out);
}

static pfc_status write_report(const request *self, cli_report_kind kind, pfc_call_tree *tree,
                               uint32_t metric, pfc_sink *out)
{
    bool is_heap = kind == CLI_REPORT_HEAP;
    bool shows_cold = pfc_tree_measures(tree, PFC_HEAP_COLD_BYTES) &&
                      (metric == PFC_HEAP_BYTES || metric == PFC_HEAP_COLD_BYTES);
    switch (self->format) {
    case FORMAT_SVG:
        return write_svg(
            self, tree, (pfc_flame_view){metric, shows_cold ? PFC_HEAP_COLD_BYTES : PFC_NONE}, out);
    case FORMAT_FOLDED: return pfc_export_folded(tree, metric, cli_arena_open(), out);
    case FORMAT_PPROF: return write_pprof(self, tree, metric, out);
    default:
        (is_heap ? cli_list_sites : cli_list_functions)(tree, metric, self->rows, out);
        return pfc_sink_flush(out);
    }
}

int cli_report(int argc, char **argv)
{
    static const cli_syntax syntax = {
        "Usage: profcodec report [FLAG...] PROFILE\n\n"
        "Lists the top functions or allocation sites of any profile, or of a device's console\n"
        "log, or writes it as a flame graph, as folded stacks or for pprof.\n",
        "  profcodec report heap.profdata --binary-file app | c++filt\n"
        "  profcodec report console.log --binary-file firmware.elf -o heap.svg\n"
        "  profcodec report app.prof --binary-file app -o app.pb.gz\n",
        declare};
    request self = {.source = {.kind = CLI_REPORT_ANY, .device = cli_device_defaults()},
                    .output = "-",
                    .format = FORMAT_UNSTATED,
                    .rows = 20};
    cli_words paths = cli_parse(&syntax, argc, argv, &self);
    if (paths.count != 1) cli_fail("report takes one profile; merge several into a file first");
    self.source.path = paths.items[0];
    free(paths.items);
    if (self.format == FORMAT_UNSTATED) self.format = format_of(self.output);
    if (self.has_rows && self.format != FORMAT_TABLE) cli_fail("--topn is for the table");
    if (self.title && self.format != FORMAT_SVG) cli_fail("--title is for the flame graph");

    pfc_call_tree tree;
    cli_report_kind kind = cli_report_load(&self.source, &tree);
    uint32_t metric = choose_metric(&self, kind, &tree);
    pfc_sink *out =
        cli_output_open(self.output, self.format == FORMAT_PPROF ? CLI_BINARY : CLI_TEXT);
    pfc_status status = write_report(&self, kind, &tree, metric, out);
    cli_output_close(out, tree.status != PFC_OK ? tree.status : status);
    return EXIT_SUCCESS;
}
