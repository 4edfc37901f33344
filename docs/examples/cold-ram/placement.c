/* Puts cold blocks in the MPS2's second RAM, and the rest in newlib's heap. Link with
 * -Wl,--wrap=free,--wrap=realloc. Cold blocks are long-lived, so their space is not used again. */
#include <malloc.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define SLOW_RAM ((uint64_t *)0x21000000)
enum { SLOW_RAM_SIZE = 16 << 20, HINT_NOT_COLD = 128 };

static bool is_slow(const void *block)
{
    return (uintptr_t)block - (uintptr_t)SLOW_RAM < SLOW_RAM_SIZE;
}

/* A call with no hint. */
void *_Znwm(size_t size)
{
    return _malloc_r(_REENT, size);
}

/* A call with a hint: 1 is cold, 128 not cold, 222 mixed and 254 hot. */
void *_Znwm12__hot_cold_t(size_t size, uint8_t hint)
{
    static uint64_t *next = SLOW_RAM;
    size_t cells = size / sizeof *next + 2, left = SLOW_RAM_SIZE / sizeof *next - (next - SLOW_RAM);
    if (hint >= HINT_NOT_COLD || cells > left) return _malloc_r(_REENT, size);
    uint64_t *header = next;
    next += cells;
    *header = size;
    return header + 1;
}

void __wrap_free(void *block)
{
    if (!is_slow(block)) _free_r(_REENT, block);
}

void *__wrap_realloc(void *block, size_t size)
{
    if (!is_slow(block)) return _realloc_r(_REENT, block, size);
    size_t old_size = (size_t)((uint64_t *)block)[-1];
    void *moved = _malloc_r(_REENT, size);
    return moved ? memcpy(moved, block, size < old_size ? size : old_size) : NULL;
}
