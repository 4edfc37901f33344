#include "cli/sample/common.h"

#include "format/sample/model.h"

bool cli_samples_read(cli_samples *samples, cli_input *input, const cli_sample_options *options,
                      cli_sample_detail detail)
{
    pfc_sample_profile *profile = &samples->profile;
    samples->input = input;
    samples->arena = cli_arena_open();
    cli_sample_init(profile, samples->arena);
    profile->reads_only_lines = detail == CLI_ONLY_LINES;
    if (!cli_sample_load_into(input, profile, &samples->facts)) return false;
    profile->is_flow_sensitive |= options->is_flow_sensitive;
    if (profile->is_flow_sensitive && options->discriminator_mask != UINT32_MAX) {
        pfc_arena *scratch = cli_arena_open();
        cli_sample_require(pfc_sample_mask(profile, options->discriminator_mask, scratch));
        cli_arena_close(scratch);
    }
    return true;
}

const pfc_sample_summary *cli_samples_summary(cli_samples *samples,
                                              const cli_sample_options *options)
{
    pfc_sample_facts *facts = &samples->facts;
    if (!facts->has_summary) {
        pfc_arena *scratch = cli_sample_scratch(&samples->profile);
        cli_sample_require(pfc_sample_summarize(&samples->profile, options->summary_by_leaf,
                                                &facts->summary, scratch));
        cli_arena_close(scratch);
        facts->has_summary = true;
    }
    return &facts->summary;
}

void cli_samples_fail_kinds(const char *verb, const cli_samples *a, const cli_samples *b)
{
    bool by_probes = a->profile.is_probe_based != b->profile.is_probe_based;
    bool a_is = by_probes ? a->profile.is_probe_based : a->profile.has_contexts;
    const char *kind = by_probes ? "probe-based" : "CS";
    cli_fail("cannot %s %s profile with non-%s profile: %s is %s and %s is not", verb, kind, kind,
             (a_is ? a : b)->input->path, kind, (a_is ? b : a)->input->path);
}

uint64_t cli_threshold_in(const cli_threshold *threshold, const pfc_sample_summary *summary)
{
    return threshold->has_count ? threshold->count
                                : pfc_sample_threshold(summary, threshold->share);
}

static bool is_plain_ascii(pfc_bytes text)
{
    bool is_plain = true;
    for (size_t at = 0; at < text.size; at++) is_plain &= (uint8_t)(text.data[at] - ' ') < 0x5f;
    return is_plain;
}

void cli_make_names_printable(pfc_sample_profile *profile)
{
    for (uint32_t name = 0; name < name_count(profile); name++) {
        pfc_bytes *text = &name_at(profile, name)->text;
        if (is_plain_ascii(*text)) continue;
        size_t most = text->size * (sizeof "\\x00" - 1);
        pfc_sink sink;
        pfc_sink_init(&sink, cli_need(PFC_NEW_RAW(profile->arena, uint8_t, most)), most, NULL,
                      NULL);
        pfc_put_printable(&sink, *text);
        *text = (pfc_bytes){sink.buffer, sink.used};
    }
}

void cli_pad(pfc_sink *out, size_t start, size_t column)
{
    size_t width = out->position - start;
    pfc_put_spaces(out, column > width ? column - width : 1);
}

double cli_percent(uint64_t part, uint64_t whole)
{
    return whole ? (double)part / (double)whole * 100 : 0;
}
