#include "cli/heap/dump.h"

#include "cli/program.h"
#include "profile/heap/dump.h"

#include <stdlib.h>

/* A dump on its way into a builder. */
typedef struct loading {
    cli_input *input;
    pfc_arena *scratch;
    pfc_dump dump;
    pfc_heap_resolver resolver;
    pfc_dump_outcome outcome;
    pfc_error err;
} loading;

static bool read_dump(loading *self)
{
    return pfc_dump_read(&self->dump, self->input->file.bytes, self->scratch, &self->err) ==
               PFC_OK ||
           cli_input_reject_error(self->input, &self->err);
}

static bool reject_stranger(const loading *self, const cli_program *program)
{
    const char *path = program->input.path;
    if (!self->dump.layout->has_build_ids)
        return cli_input_reject(self->input, "none of its segments has the size of the code in %s",
                                path);
    /* The runtime lists the program before its libraries. */
    const pfc_dump_segment *first = self->dump.segments.items;
    char *ours = cli_build_id_text(first ? first->build_id : (pfc_bytes){0});
    char *theirs = cli_build_id_text(program->elf.build_id);
    cli_input_reject(self->input, "written by a program with build id %s, but %s has %s%s", ours,
                     path, theirs, program->elf.build_id.size ? "" : "; link with -Wl,--build-id");
    free(ours);
    free(theirs);
    return false;
}

static bool resolve(loading *self, const char *binary, pfc_memprof_builder *builder)
{
    if (!binary)
        return cli_input_reject(
            self->input, "a raw MemProf dump holds only addresses; add --profiled-binary ELF");
    cli_program *program = cli_program_open(binary);
    pfc_placement placement;
    if (!pfc_dump_place(&self->dump, &program->elf, &placement))
        return reject_stranger(self, program);
    pfc_resolver_init(&self->resolver, builder, cli_program_symbolizer(program), self->scratch,
                      &self->err);
    if (pfc_dump_symbolize(&self->dump, placement, &self->resolver) != PFC_OK)
        cli_program_check(program, &self->err);
    pfc_posix_input_release(&program->input.file, program->input.file.bytes);
    if (pfc_dump_resolve(&self->dump, placement, &self->resolver, &self->outcome) != PFC_OK) {
        if (self->err.status == PFC_UNSUPPORTED) cli_program_check(program, &self->err);
        return self->err.status == PFC_LIMIT ? cli_input_reject(self->input, "%s", self->err.what)
                                             : cli_input_reject_error(self->input, &self->err);
    }
    cli_program_warn_of_line_tables(program, self->resolver.file_with_only_lines);
    if (self->outcome.dropped && !self->outcome.kept)
        return cli_input_reject(self->input,
                                "no allocation's stack has debug info in %s; compile with -gmlt "
                                "-fdebug-info-for-profiling",
                                binary);
    return true;
}

bool cli_dump_load(cli_input *input, const char *binary, pfc_memprof_builder *builder)
{
    loading self = {.input = input, .scratch = cli_arena_open()};
    bool is_loaded = read_dump(&self) && resolve(&self, binary, builder);
    cli_arena_close(self.scratch);
    return is_loaded;
}

void cli_dump_show(const cli_options *common, cli_input *input)
{
    loading self = {.input = input, .scratch = cli_arena_open()};
    pfc_memprof_builder builder;
    pfc_memprof_init(&builder, cli_arena_open());
    if (!read_dump(&self) || !resolve(&self, common->binary, &builder))
        cli_fail("%s", input->problem);
    pfc_sink *out = cli_output_open(common->output, CLI_TEXT);
    cli_output_close(out, pfc_dump_show(&self.dump, &self.resolver, &self.outcome, out));
}

void cli_dump_check(cli_input *input, cli_findings *findings, pfc_error *err)
{
    loading self = {.input = input, .scratch = findings->arena};
    const pfc_dump *dump = &self.dump;
    pfc_memprof_builder builder;
    (void)err;
    pfc_memprof_init(&builder, cli_arena_open());
    if (read_dump(&self) && (!findings->binary || resolve(&self, findings->binary, &builder))) {
        cli_found_number(findings, "version", dump->version);
        cli_found_number(findings, "dumps", dump->dump_count);
        cli_found_number(findings, "stacks", dump->contexts.array.count);
        if (findings->binary) cli_found_number(findings, "stacks_in_program", self.outcome.kept);
        if (dump->layout->has_build_ids && dump->segments.count)
            cli_found_text(
                findings, "build_id",
                cli_build_id_text(PFC_ITEMS(dump->segments, pfc_dump_segment)->build_id));
        cli_found_releases(findings, dump->layout->oldest_reader, dump->layout->newest_reader);
    }
    cli_arena_close(builder.growth);
}
