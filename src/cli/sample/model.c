#include "cli/sample/model.h"

#include "cli/sample/sample.h"

#include <stdlib.h>

char *cli_sample_key(const pfc_sample_profile *profile, uint32_t node)
{
    pfc_sink sink = {0};
    pfc_sample_put_key(&sink, profile, node);
    char *key = cli_need(calloc(sink.position + 1, 1));
    pfc_sink_init(&sink, key, sink.position, NULL, NULL);
    pfc_sample_put_key(&sink, profile, node);
    return key;
}

static void warn(void *path, const pfc_sample_profile *profile, uint32_t node,
                 pfc_sample_warning warning)
{
    char *key = cli_sample_key(profile, node);
    cli_warn("%s%s%s: %s", path ? (const char *)path : "", path ? ": " : "", key,
             warning == PFC_SAMPLE_OVERFLOW ? "Counter overflow" : "Function hash mismatch");
    free(key);
}

void cli_sample_init(pfc_sample_profile *profile, pfc_arena *arena)
{
    pfc_sample_init(profile, arena);
    profile->warn = warn;
}

pfc_arena *cli_sample_scratch(const pfc_sample_profile *profile)
{
    pfc_arena *scratch = cli_arena_open();
    pfc_posix_arena_expect(scratch, pfc_sample_node_count(profile) * sizeof(uint64_t));
    return scratch;
}

bool cli_is_sample(const cli_input *input)
{
    return input->format == PFC_FORMAT_SAMPLE_TEXT || input->format == PFC_FORMAT_SAMPLE_BINARY ||
           input->format == PFC_FORMAT_SAMPLE_EXTBINARY;
}

bool cli_sample_accept(cli_input *input)
{
    if (!cli_input_load(input)) return false;
    /* Any other text is detected as counters. The reader can say what is wrong with it. */
    return cli_is_sample(input) || input->format == PFC_FORMAT_EMPTY ||
           input->format == PFC_FORMAT_INSTR_TEXT ||
           cli_input_reject_format(input, "a sample profile");
}

static void release(void *file, pfc_bytes part)
{
    pfc_posix_input_release(file, part);
}

bool cli_sample_load(cli_input *input, pfc_sample_profile *profile, pfc_sample_facts *facts,
                     pfc_arena *arena)
{
    cli_sample_init(profile, arena);
    return cli_sample_load_into(input, profile, facts);
}

bool cli_sample_load_into(cli_input *input, pfc_sample_profile *profile, pfc_sample_facts *facts)
{
    profile->release = release;
    profile->release_context = &input->file;
    if (cli_sample_accept(input)) {
        pfc_error err = {0};
        pfc_arena *scratch = cli_arena_open();
        pfc_posix_arena_expect(profile->arena, input->file.bytes.size);
        if (pfc_format_is_text(input->format))
            pfc_posix_arena_expect(scratch, input->file.bytes.size);
        if (pfc_sample_read(profile, input->file.bytes, facts, scratch, &err) != PFC_OK)
            cli_input_reject_error(input, &err);
        cli_arena_close(scratch);
    }
    cli_input_unload(input);
    return !input->problem;
}

void cli_sample_require(pfc_status status)
{
    if (status == PFC_NO_SPACE) cli_fail("out of memory");
    if (status == PFC_LIMIT)
        cli_fail("calls and inlining are nested more than %d deep", PFC_SAMPLE_MAX_DEPTH);
    if (status != PFC_OK) cli_fail("%s", pfc_status_text(status));
}
