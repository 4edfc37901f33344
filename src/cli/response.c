#include "cli/response.h"

#include "base/scan.h"
#include "cli/input.h"

#include <unistd.h>

/* These stop a file that names itself, however long it is. */
enum { MOST_LEVELS = 8, MOST_FILES = 1000 };

static void append(pfc_array *words, char *word, pfc_arena *arena)
{
    *(char **)cli_need(pfc_array_push(words, arena)) = word;
}

static void split_line(pfc_bytes line, pfc_array *words, pfc_arena *arena)
{
    char *word = cli_need(PFC_NEW(arena, char, line.size + 1)), *end = word;
    uint8_t quote = 0;
    for (size_t at = 0; at < line.size; at++) {
        uint8_t c = line.data[at];
        if (c == '\\' && at + 1 < line.size) {
            *end++ = (char)line.data[++at];
        } else if (quote ? c == quote : c == '"' || c == '\'') {
            quote = quote ? 0 : c;
        } else if (quote || !pfc_is_space(c)) {
            *end++ = (char)c;
        } else if (end > word) {
            append(words, word, arena);
            word = ++end;
        }
    }
    if (end > word) append(words, word, arena);
}

static void split_file(const char *path, pfc_array *words, pfc_arena *arena)
{
    cli_input file = cli_input_require_text(path);
    pfc_error err = {0};
    pfc_cursor in = pfc_cursor_over(file.file.bytes, NULL, &err);
    for (pfc_bytes line; pfc_read_line(&in, &line);) split_line(line, words, arena);
    cli_input_unload(&file);
}

static bool names_file(const char *word)
{
    return word[0] == '@' && access(word + 1, F_OK) == 0;
}

void cli_expand_response_files(int *argc, char ***argv)
{
    for (int opened = 0, level = 0;; level++) {
        bool any = false;
        for (int i = 1; i < *argc; i++) any |= names_file((*argv)[i]);
        if (!any) return;
        pfc_arena *arena = cli_arena_open();
        pfc_array words = PFC_ARRAY_OF(char *);
        for (int i = 0; i < *argc; i++) {
            char *word = (*argv)[i];
            if (i == 0 || !names_file(word))
                append(&words, word, arena);
            else if (level < MOST_LEVELS && opened++ < MOST_FILES)
                split_file(word + 1, &words, arena);
            else
                cli_fail(
                    "%s: response files are over %d deep or over %d in all; does one name itself?",
                    word, MOST_LEVELS, MOST_FILES);
        }
        *argc = (int)words.count;
        append(&words, NULL, arena);
        *argv = (char **)words.items;
    }
}
