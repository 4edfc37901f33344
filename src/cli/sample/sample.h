/* Sample profiles on the command line. */
#ifndef CLI_SAMPLE_H
#define CLI_SAMPLE_H

#include "cli/findings.h"
#include "cli/options.h"

/* In the order of the flag's choices. */
typedef enum cli_sample_layout {
    CLI_LAYOUT_NEST,
    CLI_LAYOUT_FLAT,
    CLI_LAYOUT_SAME
} cli_sample_layout;

/* The least count of the lines that make up `share` millionths of all samples, unless it is given.
 */
typedef struct cli_threshold {
    uint64_t share, count;
    bool has_count;
} cli_threshold;

typedef struct cli_sample_options {
    bool is_flow_sensitive, summary_by_leaf;
    uint32_t discriminator_mask;
    cli_threshold hot, cold;

    /* merge */
    bool use_md5, compress, partial, split, write_vtables, drop_symbols;
    bool merge_cold, trim_cold, also_in_base;
    uint64_t cold_depth, size_limit;
    cli_sample_layout layout;
    const char *symbol_list;

    /* show and overlap */
    bool show_symbols, show_sections;
    uint64_t similarity_cutoff;
} cli_sample_options;

cli_sample_options cli_sample_defaults(void);
void cli_sample_declare(cli_parser *parser, cli_verb verb, cli_sample_options *options);

/* Whether a loaded input is in one of the sample formats that we read. */
bool cli_is_sample(const cli_input *input);

/* Reads the batch, judges it, and writes the output. */
void cli_sample_merge(const cli_options *common, const cli_sample_options *options,
                      cli_batch *batch);

/* These take loaded inputs. */
void cli_sample_show(const cli_options *common, const cli_sample_options *options,
                     cli_input *input);
void cli_sample_overlap(const cli_options *common, const cli_sample_options *options,
                        cli_input *base, cli_input *test);
cli_checker cli_sample_check;

#endif
