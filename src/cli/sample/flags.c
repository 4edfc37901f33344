#include "cli/sample/common.h"

cli_sample_options cli_sample_defaults(void)
{
    return (cli_sample_options){.summary_by_leaf = true,
                                .discriminator_mask = UINT32_MAX,
                                .hot.share = PFC_SAMPLE_HOT_SHARE,
                                .cold.share = PFC_SAMPLE_COLD_SHARE,
                                .write_vtables = true,
                                .cold_depth = 1,
                                .layout = CLI_LAYOUT_SAME};
}

static void declare_merge(cli_parser *parser, cli_sample_options *options)
{
    int layout;
    cli_switch(parser, "use-md5", &options->use_md5, "Store names as hashes");
    cli_switch(parser, "compress-all-sections", &options->compress, "Compress with zlib");
    cli_switch(parser, "split-layout", &options->split, "Set functions without inlinees apart");
    cli_switch(parser, "gen-partial-profile", &options->partial,
               "Say that functions without samples need not be cold");
    cli_switch(parser, "extbinary-write-vtable-type-prof", &options->write_vtables,
               "With =false, drop vtable counts, which only LLVM 22 on reads");
    cli_text(parser, "prof-sym-list=FILE", &options->symbol_list,
             "Add to the symbol list, one name a line");
    cli_switch(parser, "drop-profile-symbol-list", &options->drop_symbols,
               "Leave out the inputs' symbol lists");
    cli_number(parser, "output-size-limit=BYTES", &options->size_limit,
               "Drop the coldest functions until the file fits");
    if (cli_choice(parser, "convert-sample-profile-layout=nest|flat", &layout,
                   "Turn contexts into inlinees, or either into plain functions"))
        options->layout = (cli_sample_layout)layout;
    cli_switch(parser, "generate-merged-base-profiles", &options->also_in_base,
               "When nesting, also add each inlinee to its plain function");
    cli_switch(parser, "sample-merge-cold-context", &options->merge_cold,
               "Merge cold contexts by their last frames");
    cli_switch(parser, "sample-trim-cold-context", &options->trim_cold, "Drop cold contexts");
    if (cli_number(parser, "sample-frame-depth-for-cold-context=N", &options->cold_depth,
                   "The frames that merging keeps (default: 1)") &&
        options->cold_depth == 0)
        cli_fail("--sample-frame-depth-for-cold-context must be at least 1");
}

static void declare_threshold(cli_parser *parser, cli_threshold *threshold, const char *count_flag,
                              const char *share_flag, const char *help)
{
    if (cli_number(parser, count_flag, &threshold->count, help)) threshold->has_count = true;
    if (cli_number(parser, share_flag, &threshold->share, NULL) &&
        threshold->share > PFC_SAMPLE_COLD_SHARE)
        cli_fail("a summary's cutoff can be at most %d", PFC_SAMPLE_COLD_SHARE);
}

void cli_sample_declare(cli_parser *parser, cli_verb verb, cli_sample_options *options)
{
    /* The base discriminator has 8 bits, and each pass adds 6. */
    static const uint32_t masks[] = {0xff, 0x3fff, 0xfffff, 0x3ffffff, UINT32_MAX};
    int pass;
    cli_heading(parser, "Samples");
    switch (verb) {
    case CLI_MERGE: declare_merge(parser, options); break;
    case CLI_SHOW:
        cli_switch(parser, "show-prof-sym-list", &options->show_symbols, "Show the symbol list");
        cli_switch(parser, "show-sec-info-only", &options->show_sections,
                   "Show only an extbinary file's sections");
        break;
    case CLI_OVERLAP:
        cli_number(parser, "similarity-cutoff=N", &options->similarity_cutoff,
                   "Give details for functions less alike than N millionths");
        break;
    }
    declare_threshold(parser, &options->hot, "profile-summary-hot-count=N",
                      "profile-summary-cutoff-hot=N",
                      verb == CLI_OVERLAP ? "Count lines as hot from N on" : NULL);
    declare_threshold(parser, &options->cold, "profile-summary-cold-count=N",
                      "profile-summary-cutoff-cold=N",
                      verb == CLI_MERGE ? "Count contexts as cold below N" : NULL);
    cli_switch(parser, "profile-summary-contextless", &options->summary_by_leaf, NULL);
    cli_switch(parser, "profile-isfs", &options->is_flow_sensitive,
               "The inputs' discriminators are flow-sensitive");
    if (cli_choice(parser, "fs-discriminator-pass=Base|Pass1|Pass2|Pass3|PassLast", &pass,
                   "Keep their bits up to this pass"))
        options->discriminator_mask = masks[pass];
}
