#include "cli/batch.h"

#include "base/scan.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

void cli_batch_append(cli_batch *batch, cli_input input)
{
    batch->inputs = cli_grow(batch->inputs, batch->count, sizeof input);
    batch->inputs[batch->count++] = input;
}

typedef struct weighted_batch {
    cli_batch *batch;
    uint64_t weight;
    const char *named; /* The file or directory as it was given. */
} weighted_batch;

/* Names come first, to save system calls on every input. */
static bool is_output(const cli_batch *batch, const char *path)
{
    return batch->output &&
           pfc_bytes_equal(pfc_base_name(pfc_bytes_of(path)),
                           pfc_base_name(pfc_bytes_of(batch->output))) &&
           pfc_posix_is_same_file(path, batch->output);
}

static void add_file(void *context, const char *path, int error)
{
    const weighted_batch *to = context;
    if (error) cli_fail("%s: %s", path, strerror(error));
    if (is_output(to->batch, path)) {
        if (strcmp(path, to->named) != 0) {
            to->batch->found_output = true;
            return;
        }
        to->batch->names_output = true;
    }
    cli_batch_append(to->batch, (cli_input){.path = cli_need(strdup(path)), .weight = to->weight});
}

void cli_batch_add_path(cli_batch *batch, const char *path, uint64_t weight)
{
    weighted_batch to = {batch, weight, path};
    if (strcmp(path, "-") == 0)
        add_file(&to, path, 0);
    else
        pfc_posix_walk(path, add_file, &to);
    if (batch->count == 0 && !batch->barren) batch->barren = cli_need(strdup(path));
}

/* Removes "WEIGHT," from the front of `entry`, if it is there. */
static bool take_weight(pfc_bytes *entry, uint64_t *weight)
{
    pfc_bytes rest = *entry;
    if (!pfc_consume_number(&rest, 10, weight) || !pfc_consume(&rest, PFC_TEXT(","))) return false;
    *entry = rest;
    return true;
}

void cli_batch_add_weighted(cli_batch *batch, const char *entry)
{
    pfc_bytes path = pfc_bytes_of(entry);
    uint64_t weight;
    if (!take_weight(&path, &weight) || weight == 0)
        cli_fail("input weight must be a positive integer, as in 3,FILE: '%s'", entry);
    cli_batch_add_path(batch, (const char *)path.data, weight);
}

void cli_batch_add_list(cli_batch *batch, const char *list_path)
{
    cli_input list = cli_input_require_text(list_path);
    pfc_error err = {0};
    pfc_cursor in = pfc_cursor_over(list.file.bytes, NULL, &err);
    for (pfc_bytes line; pfc_read_content_line(&in, &line);) {
        pfc_bytes entry = pfc_trim(line);
        uint64_t weight;
        if (!take_weight(&entry, &weight)) weight = 1;
        if (weight == 0)
            cli_fail("%s:%zu: input weight must be a positive integer", list_path,
                     pfc_line_number(in.file, in.at - 1));
        char *path = cli_format("%.*s", CLI_BYTES(pfc_trim_start(entry)));
        cli_batch_add_path(batch, path, weight);
        free(path);
    }
    cli_input_unload(&list);
    if (batch->count == 0 && !batch->barren) batch->barren = cli_need(strdup(list_path));
}

void cli_batch_check(cli_batch *batch)
{
    if (batch->found_output && !batch->names_output)
        cli_fail("%s: the output is already in a directory of inputs; remove it to start afresh, "
                 "or name it as an input to add to it",
                 batch->output);
    if (batch->count == 0 && batch->barren)
        cli_fail("no input files specified: there are none in %s", batch->barren);
    if (batch->count == 0) cli_fail("no input files specified; see 'profcodec merge --help'");
    free(batch->barren);
    batch->barren = NULL;
}

size_t cli_batch_first_size(cli_batch *batch)
{
    cli_input *first = batch->inputs;
    return batch->count && !first->problem && cli_input_load(first) ? first->file.bytes.size : 0;
}

void cli_batch_progress(cli_batch *batch, size_t done)
{
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    double now = (double)clock.tv_sec + (double)clock.tv_nsec / 1e9;
    if (batch->next_progress == 0)
        batch->next_progress = isatty(STDERR_FILENO) ? now + 1 : INFINITY;
    if (done == batch->count) {
        if (batch->shows_progress) fputs("\r\033[K", stderr);
    } else if (now >= batch->next_progress) {
        fprintf(stderr, "\rmerging: %zu of %zu inputs (%zu%%)", done, batch->count,
                done * 100 / batch->count);
        batch->shows_progress = true;
        batch->next_progress = now + 0.2;
    }
}

static size_t count_rejected(const cli_batch *batch)
{
    size_t count = 0;
    for (size_t i = 0; i < batch->count; i++) count += batch->inputs[i].problem != NULL;
    return count;
}

void cli_batch_judge(const cli_batch *batch)
{
    size_t rejected = count_rejected(batch);
    bool fails = rejected && (batch->failure_mode == CLI_FAIL_ON_ANY ||
                              (batch->failure_mode == CLI_FAIL_ON_ALL && rejected == batch->count));
    if (fails && batch->count == 1) cli_fail("%s", batch->inputs[0].problem);
    for (size_t i = 0; i < batch->count; i++)
        if (batch->inputs[i].problem) cli_warn("%s", batch->inputs[i].problem);
    if (fails)
        cli_fail("no profile can be merged: %zu of %zu inputs could not be used%s", rejected,
                 batch->count, rejected < batch->count ? " (--failure-mode=all skips them)" : "");
    for (size_t i = 0; batch->output && i < batch->count; i++)
        if (batch->inputs[i].problem &&
            pfc_posix_is_same_file(batch->inputs[i].path, batch->output))
            cli_fail(
                "%s: not replaced, as it is an input that could not be used and its data would "
                "be lost",
                batch->output);
}

void cli_batch_summarize(const cli_batch *batch)
{
    size_t skipped = count_rejected(batch), empty = 0;
    for (size_t i = 0; i < batch->count; i++)
        empty += !batch->inputs[i].problem && batch->inputs[i].format == PFC_FORMAT_EMPTY;
    if (skipped + empty)
        cli_warn("%zu of %zu inputs were not merged: %zu empty, %zu skipped", skipped + empty,
                 batch->count, empty, skipped);
}
