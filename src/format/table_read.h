/* Opening a table from within a section's reader. */
#ifndef PFC_FORMAT_TABLE_READ_H
#define PFC_FORMAT_TABLE_READ_H

#include "base/cursor.h"
#include "profcodec/indexed.h"

/* Completes a table that is all zeros but for `payload_at`, which is within the cursor's file, and
 * `omits_key_size`. The cursor is at the bucket array. */
void pfc_table_read(pfc_table *table, pfc_cursor *in);

#endif
