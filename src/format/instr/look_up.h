/* Finding a name's item in the function table of an indexed profile. */
#ifndef PFC_FORMAT_INSTR_LOOK_UP_H
#define PFC_FORMAT_INSTR_LOOK_UP_H

#include "base/bytes.h"
#include "profcodec/instr.h"

/* An item's head is the name's hash, its size, and the size of the records. The least that can
 * follow is a function's hash and one counter. */
enum { PFC_ITEM_HEAD_SIZE = 24, PFC_SMALLEST_ITEM = PFC_ITEM_HEAD_SIZE + 16 };

/* As pfc_table_find, by the quickest way that the index has. */
PFC_MUST_USE pfc_status pfc_find_name(const pfc_instr_index *index, pfc_bytes name,
                                      pfc_table_item *item, pfc_error *err);

/* For a walk that has ended at `at`. A count of items that is too low would hide functions. */
pfc_status pfc_check_walk_end(const pfc_instr_index *index, size_t at, pfc_error *err);

/* For a walk that has reached `at`. Each item says where the next is, so without this every read
 * would wait for memory. */
static inline void pfc_read_ahead(pfc_bytes file, size_t at)
{
    enum { DISTANCE = 2048, USUAL_ITEM = 320, CACHE_LINE = 64 };
    if (!PFC_FOR_SPEED || file.size - at < DISTANCE + USUAL_ITEM) return;
    PFC_UNROLL
    for (size_t i = 0; i < USUAL_ITEM; i += CACHE_LINE) PFC_PREFETCH(file.data + at + DISTANCE + i);
}

#endif
