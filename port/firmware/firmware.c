/* Counts the instructions that the program takes, to the nearest 16, by the time that QEMU gives
 * to each. */
#include "firmware.h"

#include "boards/board.h"

#include <string.h>

pfc_sink firmware_console = {.write = pfc_board_uart_write};

static uint32_t start;

static void print(const char *text)
{
    pfc_board_uart_write(NULL, (const uint8_t *)text, strlen(text));
}

__attribute__((constructor(103))) static void start_counting(void)
{
    pfc_board_start_microseconds();
    start = pfc_board_microseconds();
}

__attribute__((destructor(103))) static void print_count(void)
{
    uint64_t microseconds = pfc_board_microseconds() - start;
    uint64_t count = microseconds * FIRMWARE_INSTRUCTIONS_PER_SECOND / 1000000;
    char digits[21] = "", *first = digits + sizeof digits - 1;
    do *--first = (char)('0' + count % 10);
    while (count /= 10);
    print("\nfirmware: ran ");
    print(first);
    print(" instructions\n");
}
