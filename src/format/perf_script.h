/* The text of `perf script --show-mmap-events -F ip,brstack`, a line at a time, so that a trace of
 * any length streams through:
 *
 *     PERF_RECORD_MMAP2 7/7: [0x5000(0x1000) @ 0x1000 08:01 12 0]: r-xp /bin/program
 *     3                                      how often the next sample occurred, if not once
 *             57f7                           the stack: the leaf, then return addresses
 *             5839
 *      0x57e6/0x57f7/P/-/-/0  0x57ba/0x57e0/P/-/-/0       taken branches, newest first
 *
 * A sample may lack the stack, the branches, or both and be one address. The fields `sym` and `dso`
 * may be there too. */
#ifndef PFC_FORMAT_PERF_SCRIPT_H
#define PFC_FORMAT_PERF_SCRIPT_H

#include "base/scan.h"

enum { PFC_PERF_MAX_FRAMES = 4096, PFC_PERF_MAX_BRANCHES = 1024 };

/* Stands for a frame that perf places in another file than the program. */
#define PFC_PERF_ELSEWHERE UINT64_MAX

typedef struct pfc_perf_mapping {
    uint64_t process, address, size, offset;
    bool is_executable;
    pfc_bytes build_id; /* In hex; empty unless perf recorded it. */
    pfc_bytes name;     /* The file's, without its folder. */
} pfc_perf_mapping;

typedef struct pfc_perf_sample {
    uint64_t count;
    uint32_t frame_count, branch_count;
    /* Whether the frames are surely one stack: branches follow, or they are indented by a tab as
     * perf does it. If not, they may be so many samples of one address each. */
    bool is_stack;
    bool names_files; /* Whether the frames have the field `dso`. */
    /* The frames, and then the source and target of each branch. */
    uint64_t addresses[PFC_PERF_MAX_FRAMES + 2 * PFC_PERF_MAX_BRANCHES];
} pfc_perf_sample;

/* Fill in the first four fields and zero the rest. A callback fails through the cursor. */
typedef struct pfc_perf_reader {
    void (*on_mapping)(void *context, pfc_cursor *in, const pfc_perf_mapping *mapping);
    void (*on_sample)(void *context, pfc_cursor *in, pfc_perf_sample *sample);
    void *context;
    pfc_bytes program; /* Its name, without a folder. */
    pfc_perf_sample sample;
} pfc_perf_reader;

/* Reads all that is left in the cursor, which ends at the end of a line. A sample may go on in the
 * next call. */
void pfc_perf_read(pfc_perf_reader *reader, pfc_cursor *in);

/* Hands over the last sample. */
void pfc_perf_finish(pfc_perf_reader *reader, pfc_cursor *in);

#endif
