#include "profile/instr/summarize.h"

#include "format/instr/summary_write.h"

bool pfc_summarize(pfc_instr_summary *summary, pfc_histogram *histogram,
                   const pfc_instr_record *record)
{
    if (pfc_is_marked(record)) return true;
    pfc_instr_summary sum = *summary;
    for (size_t i = 0; i < record->counter_count; i++) {
        uint64_t count = pfc_load_u64(record->counters + i * sizeof(uint64_t));
        pfc_summary_add(&sum, count, i == 0);
        if (sum.total < count) sum.total = UINT64_MAX;
        if (histogram && !pfc_histogram_add(histogram, count)) return false;
    }
    *summary = sum;
    return true;
}
