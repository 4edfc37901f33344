/* Counts the instructions that the program takes, to the nearest 16, by the time that QEMU gives
 * to each. */
#include "firmware.h"

#include "boards/board.h"
#include "profcodec/port.h"

#include <string.h>

pfc_sink firmware_console = {.write = pfc_board_uart_write};
void (*firmware_on_alarm)(void);

#define NVIC_ENABLE (*(volatile uint32_t *)0xe000e100)

/* Less than half the time in which the clock wraps. QEMU wakes an MPS2 a whole interval late. */
enum { SECONDS_BETWEEN_ALARMS = 30 * 60 };

static uint32_t last_reading;
static uint64_t microseconds;

static void print(const char *text)
{
    pfc_board_uart_write(NULL, (const uint8_t *)text, strlen(text));
}

static uint64_t keep_time(void)
{
    uint32_t mask = pfc_port_mask_interrupts(), now = pfc_board_microseconds();
    uint64_t total = microseconds += now - last_reading;
    last_reading = now;
    pfc_port_restore_interrupts(mask);
    return total;
}

void pfc_board_alarm_handler(void)
{
    pfc_board_clear_alarm();
    keep_time();
    if (firmware_on_alarm) firmware_on_alarm();
}

__attribute__((constructor(103))) static void start_counting(void)
{
    pfc_board_start_microseconds();
    pfc_board_start_alarm(SECONDS_BETWEEN_ALARMS);
    NVIC_ENABLE = 1 << PFC_BOARD_ALARM_INTERRUPT;
    last_reading = pfc_board_microseconds();
}

__attribute__((destructor(103))) static void print_count(void)
{
    uint64_t count = keep_time() * (FIRMWARE_INSTRUCTIONS_PER_SECOND / 1000) / 1000;
    char digits[21] = "", *first = digits + sizeof digits - 1;
    do *--first = (char)('0' + count % 10);
    while (count /= 10);
    print("\nfirmware: ran ");
    print(first);
    print(" instructions\n");
}
