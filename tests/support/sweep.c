#include "support/sweep.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

enum { OUTPUT_LIMIT = 4 << 20 };

/* A fixed arena that notes the size at which its first refused request would have fitted. Going
 * from one such size to the next meets every way in which an arena can run out. */
typedef struct gauge {
    pfc_arena_source source;
    pfc_arena arena;
    size_t wanted;
} gauge;

typedef struct conditions {
    pfc_bytes input;
    size_t room[2]; /* Of the arena and the scratch. */
    size_t writes;  /* That the sink takes. */
    size_t buffer;  /* The size of the sink's. */
} conditions;

typedef struct outcome {
    pfc_status status;
    pfc_error err;
    size_t wanted[2];
    size_t writes, writes_allowed, size;
    uint8_t *output;
} outcome;

static void *note_want(pfc_arena_source *source, size_t *size) /* NOLINT(*-non-const-parameter) */
{
    gauge *self = (gauge *)source;
    if (!self->wanted) self->wanted = self->arena.used + *size;
    return NULL;
}

static bool take_output(void *context, const uint8_t *data, size_t size)
{
    outcome *got = context;
    if (got->writes++ >= got->writes_allowed || size > OUTPUT_LIMIT - got->size) return false;
    memcpy(got->output + got->size, data, size);
    got->size += size;
    return true;
}

/* Each buffer has its exact size, so that AddressSanitizer sees a step past its end. */
static void *exactly(size_t size)
{
    return size ? malloc(size) : NULL;
}

static outcome attempt(sweep_job *job, const conditions *given, uint8_t *output)
{
    outcome got = {.writes_allowed = given->writes};
    got.output = output;
    gauge gauges[2] = {{.source.refill = note_want}, {.source.refill = note_want}};
    void *memory[2];
    for (int i = 0; i < 2; i++) {
        memory[i] = exactly(given->room[i]);
        pfc_arena_init(&gauges[i].arena, memory[i], given->room[i]);
        gauges[i].arena.source = &gauges[i].source;
    }
    uint8_t *input = exactly(given->input.size);
    if (input) memcpy(input, given->input.data, given->input.size);
    void *buffer = exactly(given->buffer);
    pfc_sink out;
    pfc_sink_init(&out, buffer, given->buffer, take_output, &got);

    got.status = job(&(sweep_run){
        {input, given->input.size}, &gauges[0].arena, &gauges[1].arena, &out, &got.err});
    if (got.status == PFC_OK) got.status = pfc_sink_flush(&out);

    for (int i = 0; i < 2; i++) {
        got.wanted[i] = gauges[i].wanted;
        free(memory[i]);
    }
    free(input);
    free(buffer);
    return got;
}

typedef struct sweeper {
    sweep_job *job;
    sweep_rules rules;
    conditions ample;
    outcome whole;
    size_t runs;
} sweeper;

static outcome attempt_again(sweeper *self, const conditions *given)
{
    static uint8_t output[OUTPUT_LIMIT];
    self->runs++;
    return attempt(self->job, given, output);
}

static bool is_same(const outcome *a, const outcome *b)
{
    return pfc_bytes_equal((pfc_bytes){a->output, a->size}, (pfc_bytes){b->output, b->size});
}

static bool broke(const char *fault, size_t at, const outcome *got)
{
    printf("%s %zu: %s (%s), %zu bytes out\n", fault, at, pfc_status_text(got->status),
           got->err.what ? got->err.what : "no cause", got->size);
    return false;
}

static bool sweep_arena(sweeper *self, int which)
{
    conditions given = self->ample;
    for (given.room[which] = 0; given.room[which] < self->ample.room[which];) {
        outcome got = attempt_again(self, &given);
        bool is_right = is_same(&got, &self->whole) || self->rules & SWEEP_OUTPUT_FOLLOWS_ARENA;
        if (got.status == PFC_OK ? !is_right : got.status != PFC_NO_SPACE)
            return broke(which ? "a scratch arena of" : "an arena of", given.room[which], &got);
        if (got.status == PFC_OK && !got.wanted[which]) break;
        size_t next = given.room[which] + 8;
        given.room[which] = got.wanted[which] > next ? got.wanted[which] : next;
    }
    return true;
}

static bool sweep_sink(sweeper *self)
{
    conditions given = self->ample;
    for (given.writes = 0; given.writes < self->whole.writes; given.writes++) {
        outcome got = attempt_again(self, &given);
        if (got.status != PFC_SINK_FAILED || got.writes != given.writes + 1)
            return broke("a sink that refuses write", given.writes, &got);
    }
    return true;
}

/* Writers take short cuts into a buffer that has room. */
static bool sweep_buffer(sweeper *self)
{
    conditions given = self->ample;
    for (given.buffer = 1; given.buffer < 5000; given.buffer += 1 + given.buffer / 4) {
        outcome got = attempt_again(self, &given);
        if (got.status != PFC_OK || !is_same(&got, &self->whole))
            return broke("a sink with a buffer of", given.buffer, &got);
    }
    return true;
}

static bool sweep_cuts(sweeper *self)
{
    conditions given = self->ample;
    for (given.input.size = 0; given.input.size < self->ample.input.size; given.input.size++) {
        outcome got = attempt_again(self, &given);
        bool is_right = is_same(&got, &self->whole) || self->rules & SWEEP_CUTS_MAY_PASS;
        bool is_explained = got.err.what && got.err.offset <= given.input.size;
        if (got.status == PFC_OK ? !is_right : !is_explained)
            return broke("an input cut at", given.input.size, &got);
    }
    return true;
}

bool sweep(sweep_job *job, pfc_bytes input, sweep_rules rules)
{
    enum { LEAST_ROOM = 16 << 10, MOST_ROOM = 64 << 20 };
    static uint8_t output[OUTPUT_LIMIT];
    sweeper self = {job, rules, {input, {LEAST_ROOM, LEAST_ROOM}, SIZE_MAX, 0}, .runs = 0};
    for (size_t *room = self.ample.room;;
         room[!self.whole.wanted[0] && self.whole.wanted[1]] *= 2) {
        self.whole = attempt(job, &self.ample, output);
        bool lacks_room =
            self.whole.status == PFC_NO_SPACE || self.whole.wanted[0] || self.whole.wanted[1];
        if (!lacks_room || room[0] + room[1] > MOST_ROOM) break;
    }
    if (self.whole.status != PFC_OK) return broke("the whole input of", input.size, &self.whole);
    bool holds = sweep_arena(&self, 0) && sweep_arena(&self, 1) && sweep_sink(&self) &&
                 sweep_buffer(&self) && sweep_cuts(&self);
    printf("%zu runs\n", self.runs);
    return holds;
}

bool sweep_files(sweep_job *job, const char *pattern, sweep_rules rules)
{
    glob_t found;
    bool holds = glob(pattern, GLOB_BRACE, NULL, &found) == 0;
    if (!holds) printf("no file matches %s\n", pattern);
    for (size_t i = 0; holds && i < found.gl_pathc; i++) {
        printf("%s: ", found.gl_pathv[i]);
        holds = sweep(job, sweep_read(found.gl_pathv[i]), rules);
    }
    globfree(&found);
    return holds;
}

pfc_bytes sweep_read(const char *path)
{
    static uint8_t contents[OUTPUT_LIMIT];
    static size_t used;
    FILE *file = fopen(path, "rb");
    if (!file) abort();
    pfc_bytes bytes = {contents + used, fread(contents + used, 1, sizeof contents - used, file)};
    used += bytes.size;
    if (used == sizeof contents) abort();
    fclose(file);
    return bytes;
}
