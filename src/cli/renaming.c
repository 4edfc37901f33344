#include "cli/renaming.h"

#include "base/scan.h"
#include "base/set.h"
#include "coding/md5.h"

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
    cli_input input = cli_input_require_text(options->remapping_file);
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
