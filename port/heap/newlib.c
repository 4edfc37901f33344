/* Records newlib's allocator in pfc_program_heap. Link with
 *
 *     -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free,--wrap=strdup,--wrap=strndup
 *     -Wl,--wrap=memalign,--wrap=aligned_alloc
 *
 * What newlib allocates for itself, such as a stream's buffer, does not come this way. */
#include "profcodec/heap.h"

#include <malloc.h>
#include <string.h>

void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *block, size_t size);
void __wrap_free(void *block);
char *__wrap_strdup(const char *text);
char *__wrap_strndup(const char *text, size_t most);
void *__wrap_memalign(size_t alignment, size_t size);
void *_Znwm(size_t size);

/* Each calls what newlib's function of that name would. */

void *__wrap_malloc(size_t size)
{
    void *block = _malloc_r(_REENT, size);
    PFC_HEAP_RECORD_ALLOCATION(&pfc_program_heap, block, size);
    return block;
}

/* LLVM hints only calls to the 64-bit operator new, so a program that wants hints gives malloc that
 * link name, which is otherwise unused on a 32-bit target. As an alias, it would make every call
 * to malloc look hinted to `profcodec match`. */
__attribute__((weak)) void *_Znwm(size_t size)
{
    void *block = _malloc_r(_REENT, size);
    PFC_HEAP_RECORD_ALLOCATION(&pfc_program_heap, block, size);
    return block;
}

void *__wrap_calloc(size_t count, size_t size)
{
    void *block = _calloc_r(_REENT, count, size);
    PFC_HEAP_RECORD_ALLOCATION(&pfc_program_heap, block, count * size);
    return block;
}

void *__wrap_memalign(size_t alignment, size_t size)
{
    void *block = _memalign_r(_REENT, alignment, size);
    PFC_HEAP_RECORD_ALLOCATION(&pfc_program_heap, block, size);
    return block;
}

__attribute__((alias("__wrap_memalign"))) void *__wrap_aligned_alloc(size_t alignment, size_t size);

/* The old block stays live if this fails, so its free is recorded afterwards. The allocator's lock,
 * which nests, keeps other threads from getting its address before then. */
void *__wrap_realloc(void *block, size_t size)
{
    struct _reent *thread = _REENT;
    __malloc_lock(thread);
    void *moved = _realloc_r(thread, block, size);
    if (moved || size == 0) pfc_heap_record_free(&pfc_program_heap, block);
    __malloc_unlock(thread);
    PFC_HEAP_RECORD_ALLOCATION(&pfc_program_heap, moved, size);
    return moved;
}

void __wrap_free(void *block)
{
    pfc_heap_record_free(&pfc_program_heap, block);
    _free_r(_REENT, block);
}

char *__wrap_strdup(const char *text)
{
    char *copy = _strdup_r(_REENT, text);
    if (copy) PFC_HEAP_RECORD_ALLOCATION(&pfc_program_heap, copy, strlen(copy) + 1);
    return copy;
}

char *__wrap_strndup(const char *text, size_t most)
{
    char *copy = _strndup_r(_REENT, text, most);
    if (copy) PFC_HEAP_RECORD_ALLOCATION(&pfc_program_heap, copy, strlen(copy) + 1);
    return copy;
}
