#include "cli/filter.h"

#include "base/scan.h"
#include "base/set.h"
#include "coding/md5.h"

#include <regex.h>
#include <stdlib.h>

struct cli_filter {
    const cli_options *options;
    regex_t wanted, unwanted;
    size_t asked, kept;
};

static void compile(regex_t *regex, const char *flag, const char *pattern)
{
    int error = pattern ? regcomp(regex, pattern, REG_EXTENDED | REG_NOSUB) : 0;
    if (!error) return;
    char cause[128];
    regerror(error, regex, cause, sizeof cause);
    cli_fail("%s='%s': %s", flag, pattern, cause);
}

cli_filter *cli_filter_open(const cli_options *options)
{
    if (!options->function && !options->no_function) return NULL;
    cli_filter *filter = cli_need(calloc(1, sizeof *filter));
    filter->options = options;
    compile(&filter->wanted, "--function", options->function);
    compile(&filter->unwanted, "--no-function", options->no_function);
    return filter;
}

bool cli_filter_keeps(cli_filter *filter, pfc_bytes name)
{
    const cli_options *options = filter->options;
    char *text = cli_format("%.*s", CLI_BYTES(name));
    bool keeps = (!options->function || regexec(&filter->wanted, text, 0, NULL, 0) == 0) &&
                 (!options->no_function || regexec(&filter->unwanted, text, 0, NULL, 0) != 0);
    free(text);
    filter->asked++;
    filter->kept += keeps;
    return keeps;
}

void cli_filter_close(cli_filter *filter)
{
    cli_note("%zu of %zu functions in the original profile are kept.", filter->kept, filter->asked);
    if (filter->options->function) regfree(&filter->wanted);
    if (filter->options->no_function) regfree(&filter->unwanted);
    free(filter);
}

typedef struct new_name {
    uint64_t old_hash;
    pfc_bytes text;
} new_name;

struct cli_renaming {
    pfc_set names;
};

static pfc_bytes take_word(pfc_bytes *line)
{
    size_t size = 0;
    *line = pfc_trim_start(*line);
    while (size < line->size && !pfc_is_space(line->data[size])) size++;
    pfc_bytes word = pfc_bytes_head(*line, size);
    *line = pfc_bytes_from(*line, size);
    return word;
}

const cli_renaming *cli_renaming_open(const cli_options *options)
{
    if (!options->remapping_file) return NULL;
    cli_input input = cli_input_require(options->remapping_file);
    if (input.format == PFC_FORMAT_UTF16) {
        cli_input_reject_format(&input, "a remapping file");
        cli_fail("%s", input.problem);
    }
    pfc_arena *arena = cli_arena_open();
    cli_renaming *renaming = cli_need(PFC_NEW(arena, cli_renaming, 1));
    renaming->names = PFC_SET_OF(new_name, sizeof(uint64_t));
    pfc_error err = {0};
    pfc_cursor in = pfc_cursor_over(input.file.bytes, NULL, &err);
    for (pfc_bytes line; pfc_read_content_line(&in, &line);) {
        uint64_t old_hash = pfc_md5(take_word(&line));
        pfc_bytes text = take_word(&line);
        if (text.size == 0 || line.size)
            cli_fail("%s:%zu: unexpected line in remapping file: expected 'OLD NEW'", input.path,
                     pfc_line_number(in.file, in.at - 1));
        uint32_t id = pfc_set_intern(&renaming->names, arena, &old_hash);
        new_name *name = cli_need(id == PFC_NONE ? NULL : pfc_array_at(&renaming->names.array, id));
        if (!name->text.size) name->text = text;
    }
    return renaming;
}

const pfc_bytes *cli_new_name(const cli_renaming *renaming, uint64_t name_hash)
{
    uint32_t id = pfc_set_find(&renaming->names, &name_hash);
    return id == PFC_NONE ? NULL : &PFC_ITEMS(renaming->names.array, new_name)[id].text;
}
