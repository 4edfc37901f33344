/* What newlib needs of a board: a heap, a console and an end. libnosys fails the other calls. */
#include "boards/board.h"
#include "start.h"

#include <errno.h>
#include <unistd.h>

void *_sbrk(ptrdiff_t increment);
int _write(int file, const void *data, size_t size);

/* The heap leaves the stack a quarter of the free RAM, and whatever more it is using. */
void *_sbrk(ptrdiff_t increment)
{
    enum { STACK_MARGIN = 256 };
    static uint8_t *top = pfc_free_ram_start;
    uintptr_t start = (uintptr_t)pfc_free_ram_start, end = (uintptr_t)pfc_free_ram_end;
    uintptr_t limit = end - (end - start) / 4, stack = (uintptr_t)__builtin_frame_address(0);
    if (stack > start + STACK_MARGIN && stack - STACK_MARGIN < limit && stack > (uintptr_t)top)
        limit = stack - STACK_MARGIN;
    if (increment > (ptrdiff_t)(limit - (uintptr_t)top)) {
        errno = ENOMEM;
        return (void *)-1;
    }
    top += increment;
    return top - increment;
}

int _write(int file, const void *data, size_t size)
{
    (void)file;
    pfc_board_uart_write(NULL, data, size);
    return (int)size;
}

void _exit(int status)
{
    pfc_shut_down(status);
}
