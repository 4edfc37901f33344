/* Counts the instructions that the program takes, by the time that QEMU gives to each. */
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
    start = pfc_board_ticks();
}

__attribute__((destructor(103))) static void print_count(void)
{
    uint64_t ticks = pfc_board_ticks() - start;
    uint32_t count = (uint32_t)(ticks * FIRMWARE_INSTRUCTIONS_PER_SECOND / pfc_board_clock_hz);
    char digits[11] = "", *first = digits + sizeof digits - 1;
    do *--first = (char)('0' + count % 10);
    while (count /= 10);
    print("\nfirmware: ran ");
    print(first);
    print(" instructions\n");
}
