/* What every part of profcodec shares: byte views, errors, arenas and sinks. */
#ifndef PROFCODEC_BASE_H
#define PROFCODEC_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PFC_VERSION "0.1.0"

#ifdef __GNUC__
#define PFC_MUST_USE __attribute__((warn_unused_result))
#else
#define PFC_MUST_USE
#endif

/* Borrowed bytes, with no alignment and no terminator. */
typedef struct pfc_bytes {
    const uint8_t *data;
    size_t size;
} pfc_bytes;

/* ---- Errors ---- */

typedef enum pfc_status {
    PFC_OK,
    PFC_NOT_FOUND,   /* An answer, not a failure: it is never stored in a pfc_error. */
    PFC_TRUNCATED,   /* The input ends inside something. */
    PFC_MALFORMED,   /* The input breaks a rule of its format. */
    PFC_UNSUPPORTED, /* The input may be sound, but is a version or variant that we do not read. */
    PFC_MISMATCH,    /* Two inputs do not belong together. */
    PFC_LIMIT,       /* A stated limit of size or nesting is exceeded. */
    PFC_NO_SPACE,    /* An arena or a fixed buffer is full. */
    PFC_SINK_FAILED, /* A sink's callback returned false. */
    PFC_INVALID      /* The caller's arguments break the function's contract. */
} pfc_status;

/* Where and why an input was refused. Start with all zeros. The first failure sticks: a function
 * that is handed a failed error returns its status, so a sequence of calls needs one check. */
typedef struct pfc_error {
    pfc_status status;
    size_t offset;       /* From the start of the input. */
    const char *section; /* Static text, or NULL. */
    /* Static text. For PFC_TRUNCATED it names what was cut, and `numbers` are the bytes needed and
     * the bytes left. Otherwise it gives the cause: each `{}` or `{x}` in it stands for the next of
     * `numbers`, in decimal or hex, and `{s}` for `subject`. */
    const char *what;
    uint64_t numbers[2];
    pfc_bytes subject; /* A name, borrowed from the input. */
} pfc_error;

/* ---- Arenas ---- */

/* How an arena grows, on a system that has memory to ask for. */
typedef struct pfc_arena_source {
    /* Returns a block of at least `*size` bytes and stores its real size, or returns NULL. Blocks
     * are aligned to 8 and stay the source's to free. Each should be larger than the last. */
    void *(*refill)(struct pfc_arena_source *source, size_t *size);
    /* Optional. Hears that a range's contents are dead. The range must stay addressable. */
    void (*discard)(struct pfc_arena_source *source, void *memory, size_t size);
} pfc_arena_source;

/* A bump allocator over the caller's memory, for one thread at a time. Nothing is freed singly:
 * drop or reuse the whole buffer. Only `peak` and `source` are public. */
typedef struct pfc_arena {
    uint8_t *block;
    size_t capacity, used;
    size_t peak;              /* The most bytes ever in use in one block. */
    pfc_arena_source *source; /* NULL for a fixed arena. */
} pfc_arena;

/* Makes a fixed arena of `size` bytes. Up to 7 are lost if `memory` is not aligned to 8. */
void pfc_arena_init(pfc_arena *arena, void *memory, size_t size);

/* ---- Sinks ---- */

/* Takes all `size` bytes and returns true, or fails. It is not called again after a failure. */
typedef bool pfc_write_fn(void *context, const uint8_t *data, size_t size);

/* Where output goes. It never seeks, and its first failure sticks. There are three kinds:
 * - With `write`, bytes gather in the buffer, which may be absent, and are passed on in order.
 * - With only a buffer, the first `used` bytes of it are the output. If it is too small the status
 *   becomes PFC_NO_SPACE and `position` tells the size needed.
 * - With neither (all zeros), bytes are only counted. */
typedef struct pfc_sink {
    uint8_t *buffer;
    size_t capacity;
    pfc_write_fn *write;
    void *context;
    size_t used;
    size_t position; /* Bytes of the file being written. A writer of offsets starts it at 0. */
    pfc_status status;
} pfc_sink;

/* Makes a sink of any of the three kinds; `buffer` and `write` may each be NULL. */
void pfc_sink_init(pfc_sink *sink, void *buffer, size_t capacity, pfc_write_fn *write,
                   void *context);

/* Passes on what the buffer holds and returns the sink's status. Every function that writes a
 * whole file ends with this, so callers rarely need it. */
pfc_status pfc_sink_flush(pfc_sink *sink);

/* ---- Messages ---- */

/* A few static words for a status. */
const char *pfc_status_text(pfc_status status);

/* Writes "section: cause" with the numbers filled in, and no newline. It neither flushes nor
 * mentions the offset, which the caller may want to show as a line. */
void pfc_error_describe(const pfc_error *err, pfc_sink *out);

/* ---- Private: declared here only so that callers can hold the structs that contain them. ---- */

typedef struct pfc_cursor {
    pfc_bytes file; /* From offset 0 to the end of what may be read. */
    size_t at;
    pfc_error *err;
    const char *section;
    bool big_endian;
} pfc_cursor;

typedef struct pfc_array {
    void *items;
    uint32_t count, capacity;
    uint32_t item_size;
} pfc_array;

typedef struct pfc_set {
    pfc_array array;
    uint32_t key_size;
    uint32_t slot_mask;
    uint32_t *slots;
} pfc_set;

#ifdef __cplusplus
}
#endif
#endif
