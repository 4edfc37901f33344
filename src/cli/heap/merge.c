/* The MemProf half of `merge`: its flags, the sum, and the choice of version and schema. */
#include "cli/heap/heap.h"
#include "format/memprof/data.h"
#include "profile/heap/estimate.h"

#include <stdio.h>
#include <stdlib.h>

struct cli_heap_merge {
    const cli_options *common;
    const cli_heap_options *options;
    /* A lone input is written as it was loaded, so it joins the sum only when another comes. */
    pfc_memprof_builder first, *total;
    pfc_memprof_merger merger;
    pfc_memprof_schema indexed_fields, yaml_fields;
    bool has_unindexed_input;
};

void cli_heap_declare(cli_parser *parser, cli_verb verb, cli_heap_options *options)
{
    if (verb != CLI_MERGE) return;
    cli_heading(parser, "MemProf flags");
    if (cli_choice(parser, "memprof-version=0|1|2|3|4", &options->version,
                   "Default: 3, or 4 if the data needs it"))
        options->has_version = true;
    cli_switch(parser, "memprof-full-schema", &options->full_schema,
               "Write all 27 fields of each allocation");
    cli_switch(parser, "memprof-random-hotness", &options->random_hotness,
               "Make each context cold or not at random, for testing");
    cli_number(parser, "memprof-random-hotness-seed=N", &options->seed,
               "The seed for that (default: a fresh one)");
}

cli_heap_merge *cli_heap_begin(const cli_options *common, const cli_heap_options *options)
{
    cli_heap_merge *merge = cli_need(calloc(1, sizeof *merge));
    merge->common = common;
    merge->options = options;
    return merge;
}

bool cli_heap_has_data(const cli_heap_merge *merge)
{
    return merge->total;
}

static void add_to_sum(cli_heap_merge *merge, pfc_memprof_builder *input, uint64_t weight)
{
    if (!merge->merger.inputs) pfc_memprof_merger_init(&merge->merger, cli_arena_open());
    if (pfc_memprof_merge(&merge->merger, input, weight) != PFC_OK) cli_need(NULL);
    cli_arena_close(input->growth);
    merge->total = &merge->merger.total;
}

bool cli_heap_add(cli_heap_merge *merge, cli_input *input)
{
    pfc_memprof_builder loaded;
    pfc_memprof_init(&loaded, cli_arena_open());
    if (!cli_heap_load(input, merge->common->binary, &loaded)) {
        cli_arena_close(loaded.growth);
        return false;
    }
    if (input->format == PFC_FORMAT_INDEXED)
        merge->indexed_fields |= loaded.schema;
    else
        merge->has_unindexed_input = true;
    if (input->format == PFC_FORMAT_MEMPROF_YAML) merge->yaml_fields |= loaded.schema;

    if (merge->total == &merge->first) add_to_sum(merge, &merge->first, 1);
    if (merge->total || input->weight != 1) {
        add_to_sum(merge, &loaded, input->weight);
    } else {
        merge->first = loaded;
        merge->total = &merge->first;
    }
    return true;
}

/* ---- Version and schema ---- */

/* What the sum holds that a version or a schema may have no place for. */
typedef struct contents {
    pfc_memprof_schema nonzero_fields;
    uint64_t callees;
    uint32_t data, capped_counts;
} contents;

/* It looks for values only in `fields`. */
static contents survey(const pfc_memprof_builder *builder, pfc_memprof_schema fields)
{
    contents found = {.data = pfc_data_count(builder)};
    for (uint32_t link = 1; link <= builder->sites.count; link++) {
        const pfc_built_site *site = pfc_builder_follow(builder, link);
        if (site->kind == PFC_CALL) {
            found.callees += site->callee_count;
            continue;
        }
        found.capped_counts +=
            *pfc_builder_field(builder, site, PFC_MEMPROF_ALLOC_COUNT) == UINT32_MAX;
        if (site->schema & fields & ~found.nonzero_fields) {
            pfc_memprof_info info;
            pfc_builder_get_info(builder, site, &info);
            for (uint32_t field = 1; field < PFC_MEMPROF_FIELD_END; field++)
                if (info.values[field]) found.nonzero_fields |= PFC_MEMPROF_BIT(field);
        }
    }
    return found;
}

/* The release that the output is for, or NULL if any may be. An old container, which counters
 * or --write-prev-version may call for, goes only with its release's MemProf version. */
static const pfc_llvm_release *target_of(const cli_heap_merge *merge,
                                         const pfc_indexed_parts *parts)
{
    if (merge->common->llvm) return merge->common->llvm;
    unsigned number = PFC_LLVM_OLDEST;
    while (pfc_llvm_release_of(number)->indexed_version < parts->version) number++;
    const pfc_llvm_release *release = pfc_llvm_release_of(number);
    return release->memprof_any_schema ? NULL : release;
}

static int choose_version(const cli_heap_options *options, const pfc_llvm_release *target,
                          const contents *found)
{
    const pfc_llvm_release *release = target ? target : pfc_llvm_release_of(PFC_LLVM_DEFAULT);
    if (!release->memprof_versions) cli_fail("LLVM %d reads no MemProf data", release->number);
    if (!options->has_version)
        return (found->callees || found->data) && release->memprof_versions >> PFC_MEMPROF_NEWEST
                   ? PFC_MEMPROF_NEWEST
                   : release->memprof_default;
    if (target && !(target->memprof_versions >> options->version & 1))
        cli_fail("LLVM %d does not read MemProf version %d", target->number, options->version);
    return options->version;
}

pfc_memprof_schema cli_heap_schema_for(const pfc_llvm_release *release, pfc_memprof_schema wanted)
{
    pfc_memprof_schema known = (PFC_MEMPROF_BIT(release->memprof_fields) - 1) << 1;
    return release->memprof_any_schema ? wanted & known : known;
}

/* Indexed inputs keep their fields. The others get the schema that LLVM would give them, so that
 * the bytes are its own; but if no version is named, YAML keeps what it was written with. */
static pfc_memprof_schema choose_schema(const cli_heap_merge *merge, int version)
{
    bool llvm_keeps_all = pfc_memprof_layouts[version].stack_form == PFC_STACK_INLINE;
    if (merge->options->full_schema || (llvm_keeps_all && merge->has_unindexed_input))
        return PFC_MEMPROF_FULL_SCHEMA;
    return PFC_MEMPROF_DEFAULT_SCHEMA | merge->indexed_fields |
           (merge->options->has_version ? 0 : merge->yaml_fields);
}

/* Releases that read versions 0 and 1 refuse a newer container. */
static void choose_container(pfc_indexed_parts *parts, int version)
{
    uint32_t usual = pfc_memprof_layouts[version].container;
    bool is_obsolete = !(pfc_llvm_release_of(PFC_LLVM_DEFAULT)->memprof_versions >> version & 1);
    if (!parts->sections[PFC_SECTION_FUNCTIONS].emit)
        parts->version = usual;
    else if (is_obsolete && parts->version > usual)
        cli_fail("no LLVM reads MemProf version %d in container %u; add --llvm=19", version,
                 parts->version);
}

static void report_lost_fields(pfc_memprof_schema lost, const pfc_llvm_release *fixed_by)
{
    uint8_t buffer[1024];
    pfc_sink names;
    pfc_sink_init(&names, buffer, sizeof buffer, NULL, NULL);
    for (uint32_t field = 1; field < PFC_MEMPROF_FIELD_END; field++) {
        if (!(lost >> field & 1)) continue;
        if (names.used) PFC_PUT(&names, ", ");
        pfc_put_text(&names, pfc_memprof_field_name((pfc_memprof_field)field));
    }
    if (fixed_by)
        cli_warn("dropped the fields that LLVM %d does not know: %.*s", fixed_by->number,
                 (int)names.used, (const char *)buffer);
    else
        cli_warn("dropped the fields that only --memprof-full-schema keeps: %.*s", (int)names.used,
                 (const char *)buffer);
}

/* With zeros in these fields such a release would find nothing cold. Random hotness sets only the
 * totals, so then the measured extremes must follow them. */
static void supply_extremes(const cli_heap_merge *merge, const pfc_llvm_release *target)
{
    bool is_random = merge->options->random_hotness;
    uint32_t changed;
    if (!pfc_heap_estimate_extremes(merge->total, is_random, &changed)) cli_need(NULL);
    if (changed && !is_random)
        cli_note("LLVM %d needs extremes of size, lifetime and accesses; %u allocation sites had "
                 "none, and were given their means",
                 target->number, changed);
}

void cli_heap_finish(cli_heap_merge *merge, pfc_indexed_parts *parts)
{
    static const pfc_memprof_writer *const writers[] = {
        &pfc_memprof_v0, &pfc_memprof_v1, &pfc_memprof_v2_exact, &pfc_memprof_v3_exact,
        &pfc_memprof_v4_exact};
    pfc_memprof_builder *total = merge->total;
    if (!total) return;
    if (merge->options->random_hotness) {
        uint64_t seed = merge->options->seed;
        if (pfc_memprof_randomize_hotness(total, &seed, pfc_port_seed) != PFC_OK) cli_need(NULL);
        fprintf(stderr, "random hotness seed = %ju\n", (uintmax_t)seed);
    }
    contents found = survey(total, merge->indexed_fields | merge->yaml_fields);
    const pfc_llvm_release *target = target_of(merge, parts);
    int version = choose_version(merge->options, target, &found);
    pfc_memprof_schema schema = choose_schema(merge, version);
    if (target)
        schema = cli_heap_schema_for(target, schema);
    else
        choose_container(parts, version);
    if (target && target->number <= PFC_LLVM_LAST_WITHOUT_DENSITY) supply_extremes(merge, target);

    if (found.capped_counts)
        cli_warn("AllocCount stops at 2^32 - 1 in %u allocation sites; their bytes and their mean "
                 "lifetimes and densities are kept",
                 found.capped_counts);
    /* A dump has every field whether or not its author wants them. */
    pfc_memprof_schema lost =
        found.nonzero_fields & (merge->indexed_fields | merge->yaml_fields) & ~schema;
    if (lost) report_lost_fields(lost, target && !target->memprof_any_schema ? target : NULL);
    if (!pfc_memprof_layouts[version].has_extras && found.callees)
        cli_warn("dropped %ju callee GUIDs, which MemProf version %d cannot hold",
                 (uintmax_t)found.callees, version);
    if (!pfc_memprof_layouts[version].has_extras && found.data)
        cli_warn(
            "dropped the data-access profile (%u entries), which MemProf version %d cannot hold",
            found.data, version);
    if (pfc_memprof_emitter(total, writers[version], schema,
                            &parts->sections[PFC_SECTION_MEMPROF]) != PFC_OK)
        cli_need(NULL);
}
