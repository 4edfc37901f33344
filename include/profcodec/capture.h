/* Captures: lists of numbers that a device prints as checked lines of text, and that a host finds
 * again in a console's log. docs/capture-format.md specifies them. */
#ifndef PROFCODEC_CAPTURE_H
#define PROFCODEC_CAPTURE_H

#include "profcodec/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What the numbers mean. */
typedef enum pfc_capture_kind {
    PFC_CAPTURE_COUNTERS = 1,
    PFC_CAPTURE_HEAP = 2,
    PFC_CAPTURE_SAMPLES = 3
} pfc_capture_kind;

/* ---- Writing ---- */

/* The longest line, with its newline. The sink is flushed after each line, so one with a buffer of
 * this size passes on whole lines. With no buffer it passes on single characters. */
#define PFC_CAPTURE_LINE_SIZE 78

/* The fields are private. */
typedef struct pfc_capture_writer {
    pfc_sink *out;
    uint32_t crc, line, room, bits, bit_count;
} pfc_capture_writer;

/* Starts a capture. Other text may come between its lines, but no other capture's lines. */
void pfc_capture_begin(pfc_capture_writer *writer, pfc_sink *out, pfc_capture_kind kind,
                       const pfc_bytes *build_id);

/* A character carries 6 bits. Zero takes 1 bit, and other numbers 4 more for each 3 of theirs. */
void pfc_capture_put(pfc_capture_writer *writer, uint64_t number);

/* Ends the capture and returns the sink's status. */
pfc_status pfc_capture_end(pfc_capture_writer *writer);

/* ---- Reading ---- */

/* A place in a log. Start with `file` set and the rest zero. */
typedef struct pfc_log {
    pfc_bytes file;
    size_t at;
    bool is_in_damage;
} pfc_log;

typedef struct pfc_capture {
    size_t offset; /* Of its first line's marker in the log. */
    uint64_t kind; /* A pfc_capture_kind, or one that a later release adds. */
    pfc_bytes build_id;
    pfc_bytes numbers; /* Those given to pfc_capture_put, each as ULEB128. */
} pfc_capture;

/* Reads the next capture into `arena`, taking at most 6 bytes for each of its characters.
 * PFC_NOT_FOUND    The log has no more; `err` is untouched.
 * PFC_MALFORMED    A line is damaged or missing; `err` says which. To go on with the captures that
 *                  follow, call again with a fresh `err`.
 * PFC_UNSUPPORTED  The capture is of a later version. It can be passed over likewise. */
PFC_MUST_USE pfc_status pfc_log_next(pfc_log *log, pfc_capture *capture, pfc_arena *arena,
                                     pfc_error *err);

#ifdef __cplusplus
}
#endif
#endif
