#include "base/scan.h"
#include "cli/commands.h"
#include "cli/gen/gaps.h"
#include "cli/gen/lines.h"
#include "cli/gen/options.h"
#include "cli/program.h"
#include "format/sample/model.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

typedef struct job {
    cli_gen_options options;
    cli_program *program;
    pfc_gen *gen;
    pfc_arena *budget, *profile_arena, *scratch;
} job;

/* A limit is one fixed arena, less the program's mapped files. Those get at most half, since only
 * parts of a large one are read, and the system can drop its pages at will. */
static pfc_arena *open_budget(const job *self, size_t mapped)
{
    if (!self->options.memory_limit) return cli_arena_open();
    size_t size = (size_t)(self->options.memory_limit - CLI_GEN_OVERHEAD);
    size -= mapped < size / 2 ? mapped : size / 2;
    pfc_arena *arena = cli_need(malloc(sizeof *arena));
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    pfc_arena_init(arena, cli_need(memory == MAP_FAILED ? NULL : memory), size);
    return arena;
}

/* Under a limit, this takes so many eighths of what the generator has left. */
static pfc_arena *open_share(const job *self, size_t eighths)
{
    if (!self->options.memory_limit) return cli_arena_open();
    size_t size = (self->budget->capacity - self->budget->used) / 8 * eighths;
    pfc_arena *arena = cli_need(malloc(sizeof *arena));
    pfc_arena_init(arena, pfc_alloc_raw(self->budget, size, 1), size);
    return arena;
}

/* Fails if the limit or the program is to blame for `err`. */
static void check_own_faults(const job *self, const pfc_error *err)
{
    if (err->status == PFC_NO_SPACE && self->options.memory_limit)
        cli_fail("--memory-limit is too low for %s, even without contexts", self->options.binary);
    if (err->status == PFC_NO_SPACE) cli_fail("out of memory; set --memory-limit");
    if (pfc_gen_report_of(self->gen).is_program_at_fault) cli_program_check(self->program, err);
}

static void open_generator(job *self)
{
    const cli_gen_options *options = &self->options;
    pfc_gen_options engine = options->engine;
    engine.file_name = pfc_base_name(pfc_bytes_of(options->binary));
    self->program = cli_program_open(options->binary);
    pfc_bytes elf = self->program->elf.file;
    if (options->debug_binary) {
        self->program = cli_program_open(options->debug_binary);
        engine.debug_file = self->program->elf.file;
    }
    self->budget = open_budget(self, elf.size + engine.debug_file.size);
    pfc_error err = {0};
    if (pfc_gen_open(&self->gen, elf, &engine, self->budget, &err)) check_own_faults(self, &err);
}

static void read_samples(const job *self)
{
    const cli_gen_options *options = &self->options;
    cli_lines *lines = cli_lines_open(options->script ? options->script : options->unsymbolized);
    pfc_error err = {0};
    pfc_status status = PFC_OK;
    while (status == PFC_OK && cli_lines_next(lines))
        status = options->script
                     ? pfc_gen_add_script(self->gen, lines->piece, &err)
                     : pfc_gen_add_unsymbolized(self->gen, lines->piece, options->origin, &err);
    if (status == PFC_OK && pfc_gen_finish(self->gen, &err) == PFC_OK) return;
    check_own_faults(self, &err);
    cli_lines_fail(lines, &err);
}

/* As in LLVM, a context is cold unless it is hot, and a plain function only if it is truly cold. */
static pfc_status treat_cold(const job *self, pfc_sample_profile *profile)
{
    pfc_sample_cold cold = self->options.cold;
    bool has_contexts = profile->has_contexts;
    if (!cold.trim && !(cold.merge && has_contexts)) return PFC_OK;
    cold.threshold = has_contexts ? self->options.hot_count : self->options.cold_count;
    if (cold.threshold == UINT64_MAX) {
        pfc_sample_summary summary;
        pfc_status status = pfc_sample_summarize(profile, true, &summary, self->scratch);
        if (status) return status;
        cold.threshold = pfc_sample_threshold(&summary, has_contexts ? PFC_SAMPLE_HOT_SHARE
                                                                     : PFC_SAMPLE_COLD_SHARE);
    }
    return pfc_sample_fold_cold(profile, &cold, self->scratch);
}

/* Each source file has its own C++ initializers under the same names, and a compiler would take
 * their merged samples for those of one. */
static void drop_initializers(pfc_sample_profile *profile)
{
    for (uint32_t id = 1; id < node_count(profile); id++) {
        pfc_sample_node *node = node_at(profile, id);
        pfc_bytes name = name_at(profile, node->name)->text;
        if (pfc_starts_with(name, PFC_TEXT("__cxx_global_var_init")) ||
            pfc_starts_with(name, PFC_TEXT("__tls_init")) ||
            (node->is_inlined && !node_at(profile, node->parent)->body))
            node->body = 0;
    }
}

static pfc_status write_profile(const job *self, pfc_sink *out, pfc_error *err)
{
    const cli_gen_options *options = &self->options;
    pfc_sample_profile profile;
    pfc_sample_init(&profile, self->profile_arena);
    if (pfc_gen_profile(self->gen, &profile, self->scratch, err) ||
        (options->lists_symbols && pfc_gen_list_functions(self->gen, &profile, err)))
        return err->status;
    pfc_status status = treat_cold(self, &profile);
    if (status == PFC_OK && options->nest && profile.has_contexts)
        status = pfc_sample_nest(&profile, options->also_in_base, self->scratch);
    if (status) return status;
    drop_initializers(&profile);
    if (!count_functions(&profile))
        return pfc_error_set(err, PFC_MISMATCH,
                             options->cold.trim ? "no function is left once cold ones are trimmed"
                                                : "all samples lie in C++ initializers");
    return pfc_sample_write(&profile, &options->encoding, self->scratch, out, err);
}

static void write_output(job *self)
{
    const cli_gen_options *options = &self->options;
    bool is_listing = options->skip_symbolization;
    bool is_text = is_listing || options->encoding.format == PFC_FORMAT_SAMPLE_TEXT;
    pfc_sink *out = cli_output_open(options->output, is_text ? CLI_TEXT : CLI_BINARY);
    self->profile_arena = open_share(self, 5);
    self->scratch = open_share(self, 6);
    pfc_mark empty = pfc_arena_mark(self->profile_arena);
    pfc_error err;
    pfc_status status;
    do {
        err = (pfc_error){0};
        pfc_arena_rewind(self->profile_arena, empty);
        status = is_listing ? pfc_gen_write_unsymbolized(self->gen, options->origin,
                                                         self->profile_arena, out)
                            : write_profile(self, out, &err);
    } while (status == PFC_NO_SPACE && !out->position && pfc_gen_fold(self->gen));
    if (status != PFC_OK && status != PFC_SINK_FAILED) {
        err.status = status;
        check_own_faults(self, &err);
        cli_fail("%s: not written: %s", options->output, cli_error_text(&err));
    }
    cli_output_close(out, status);
}

static void report(const job *self)
{
    pfc_gen_report report = pfc_gen_report_of(self->gen);
    const cli_gen_options *options = &self->options;
    if (options->skip_symbolization) report.unknown_counts = 0; /* They are in the listing. */
    cli_tell_of_gaps(&report, options->script ? options->script : options->unsymbolized,
                     options->binary);
    if (report.branchless_samples > report.samples / 100)
        cli_warn("%" PRIu64 " of %" PRIu64 " samples lack the branch records that others have, and "
                 "were left out; give each kind of trace its own run",
                 report.branchless_samples, report.samples);
    if (report.folded_counts)
        cli_note("to stay within --memory-limit, %" PRIu64 " of %" PRIu64
                 " counts (%.1f%%) were folded into contexts of %" PRIu32
                 " or more callers; none was lost",
                 report.folded_counts, report.counts,
                 100.0 * (double)report.folded_counts / (double)report.counts, report.folded_depth);
}

int cli_gen(int argc, char **argv)
{
    job self = {.options = cli_gen_parse(argc, argv)};
    open_generator(&self);
    read_samples(&self);
    write_output(&self);
    report(&self);
    return EXIT_SUCCESS;
}
