/* What code built with -fmemory-profile -mllvm -memprof-use-callbacks needs of a runtime. Build
 * this file, the recorder and its clock without those flags. */
#include "profcodec/heap.h"

void __memprof_init(void);
void __memprof_version_mismatch_check_v1(void);
void __memprof_load(const void *address);
void *__memprof_memcpy(void *to, const void *from, size_t size);
void *__memprof_memmove(void *to, const void *from, size_t size);
void *__memprof_memset(void *to, int byte, size_t size);

/* Each object's constructor calls these. The program starts the recorder. */
void __memprof_init(void)
{
}

void __memprof_version_mismatch_check_v1(void)
{
}

void __memprof_load(const void *address)
{
    pfc_heap_record_access(&pfc_program_heap, address, 1);
}

#define COUNTS_AS_A_LOAD __attribute__((alias("__memprof_load")))
COUNTS_AS_A_LOAD void __memprof_store(const void *address);
COUNTS_AS_A_LOAD void __memprof_hist_load(const void *address);
COUNTS_AS_A_LOAD void __memprof_hist_store(const void *address);

/* One access for each word. */
static void record_range(const void *start, size_t size)
{
    if (size)
        pfc_heap_record_access(&pfc_program_heap, start,
                               (uint32_t)((size - 1) / sizeof(void *) + 1));
}

void *__memprof_memcpy(void *to, const void *from, size_t size)
{
    record_range(from, size);
    record_range(to, size);
    return __builtin_memcpy(to, from, size);
}

void *__memprof_memmove(void *to, const void *from, size_t size)
{
    record_range(from, size);
    record_range(to, size);
    return __builtin_memmove(to, from, size);
}

void *__memprof_memset(void *to, int byte, size_t size)
{
    record_range(to, size);
    return __builtin_memset(to, byte, size);
}
