#include "base/arithmetic.h"
#include "cli/sample/common.h"
#include "format/sample/model.h"

#include <stdlib.h>

static void note_features(cli_findings *findings, const pfc_sample_profile *profile,
                          const pfc_sample_facts *facts)
{
    const struct {
        bool is_present;
        const char *name;
    } features[] = {
        {profile->has_contexts, "contexts"},
        {profile->is_probe_based, "pseudo probes"},
        {profile->is_preinlined, "pre-inlined"},
        {profile->is_flow_sensitive, "flow-sensitive"},
        {profile->is_partial, "partial"},
        {facts->has_vtables, "vtables"},
        {facts->has_md5_names, "MD5 names"},
        {facts->is_split, "split layout"},
        {facts->is_compressed, "compressed"},
        {facts->oldest_llvm == 0, "a byte-order mark or trailing spaces, which merge removes"},
    };
    char *list = NULL;
    for (size_t at = 0; at < PFC_COUNT(features); at++) {
        if (!features[at].is_present) continue;
        char *longer = cli_format("%s%s%s", list ? list : "", list ? ", " : "", features[at].name);
        free(list);
        list = longer;
    }
    if (list) cli_found_text(findings, "features", list);
}

static void note_counts(cli_findings *findings, const pfc_sample_profile *profile)
{
    uint64_t functions = 0, inlinees = 0, samples = 0;
    for (uint32_t id = 1; id < node_count(profile); id++) {
        const pfc_sample_node *node = node_at(profile, id);
        inlinees += node->is_inlined;
        if (!is_top_level(node)) continue;
        functions++;
        samples = pfc_saturating_add(samples, body_at(profile, id)->total);
    }
    cli_found_number(findings, profile->has_contexts ? "contexts" : "functions", functions);
    cli_found_number(findings, "inlinees", inlinees);
    cli_found_number(findings, "samples", samples);
    if (pfc_sample_symbol_count(profile))
        cli_found_number(findings, "symbols", pfc_sample_symbol_count(profile));
}

void cli_sample_check(cli_input *input, cli_findings *findings, pfc_error *err)
{
    pfc_sample_profile profile;
    pfc_sample_facts facts;
    pfc_arena *scratch = cli_arena_open();
    pfc_sample_init(&profile, findings->arena);
    if (pfc_sample_read(&profile, input->file.bytes, &facts, scratch, err) == PFC_OK) {
        note_counts(findings, &profile);
        note_features(findings, &profile, &facts);
        cli_found_releases(findings, facts.oldest_llvm, facts.oldest_llvm ? PFC_LLVM_NEWEST : 0);
    }
    cli_arena_close(scratch);
}
