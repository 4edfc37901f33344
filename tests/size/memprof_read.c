/* Reads all of a MemProf profile of any version, by walking and by look-up.
 *
 * Budget: m0 -Os flash=2560 ram=0 stack=512 */
#include "profcodec/memprof.h"

static uint64_t read_record(pfc_memprof_record *record, pfc_error *err)
{
    uint64_t sum = 0;
    for (pfc_memprof_site site; pfc_memprof_next_site(record, &site, err);) {
        pfc_memprof_info info;
        pfc_memprof_site_info(&site, &info);
        sum += info.values[PFC_MEMPROF_TOTAL_SIZE];
        for (size_t i = 0; i < site.callee_count; i++) sum += pfc_memprof_site_callee(&site, i);
        for (pfc_memprof_frame frame; pfc_memprof_next_frame(&site, &frame, err);)
            sum += frame.function;
    }
    return sum;
}

int main(void)
{
    static volatile pfc_bytes file;
    pfc_error err = {0};
    pfc_memprof profile;
    pfc_memprof_record record;
    if (pfc_memprof_open(&profile, file, &err) != PFC_OK) return 1;
    uint64_t sum = 0;
    for (pfc_table_walk walk = {0}; pfc_memprof_next_record(&profile, &walk, &record, &err);)
        sum += read_record(&record, &err);
    return (int)pfc_memprof_find(&profile, sum, &record, &err);
}
