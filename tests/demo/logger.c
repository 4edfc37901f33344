/* A small data logger for the demo: it filters readings, keeps a history and sends packets. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define CALLED __attribute__((noinline))

enum { WINDOW = 9, READINGS = 32, PACKETS = 120, KEPT = 4 };

static uint32_t noise = 1;
static volatile uint32_t wire;

CALLED static uint8_t read_sensor(void)
{
    noise = noise * 1664525 + 1013904223;
    return (uint8_t)(noise >> 24);
}

CALLED static void sort(uint8_t *values, size_t count)
{
    for (size_t end = 1; end < count; end++) {
        uint8_t value = values[end];
        size_t at = end;
        for (; at > 0 && values[at - 1] > value; at--) values[at] = values[at - 1];
        values[at] = value;
    }
}

CALLED static uint32_t checksum(const uint8_t *bytes, size_t size)
{
    uint32_t sum = UINT32_MAX;
    for (size_t bit = 0; bit < 8 * size; bit++) {
        if (bit % 8 == 0) sum ^= bytes[bit / 8];
        sum = sum >> 1 ^ (sum & 1 ? 0xedb88320 : 0);
    }
    return ~sum;
}

static uint8_t *need(uint8_t *block)
{
    if (!block) abort();
    return block;
}

CALLED static uint8_t median_reading(void)
{
    uint8_t window[WINDOW];
    for (size_t i = 0; i < WINDOW; i++) window[i] = read_sensor();
    sort(window, WINDOW);
    return window[WINDOW / 2];
}

CALLED static uint8_t *measure(void)
{
    uint8_t *readings = need(malloc(READINGS));
    for (size_t i = 0; i < READINGS; i++) readings[i] = median_reading();
    return readings;
}

CALLED static void send(const uint8_t *readings)
{
    enum { HEADER = 16 };
    uint8_t *packet = need(malloc(HEADER + READINGS));
    memset(packet, 0, HEADER);
    memcpy(packet + HEADER, readings, READINGS);
    wire = checksum(packet, HEADER + READINGS);
    free(packet);
}

CALLED static uint8_t *archive(const uint8_t *readings)
{
    uint8_t *entry = memcpy(need(malloc(READINGS)), readings, READINGS);
    sort(entry, READINGS);
    wire = checksum(entry, READINGS);
    return entry;
}

int main(void)
{
    static uint8_t *volatile history[KEPT];
    for (size_t packet = 0; packet < PACKETS; packet++) {
        uint8_t *readings = measure();
        send(readings);
        if (packet % 2 == 0) {
            free(history[packet / 2 % KEPT]);
            history[packet / 2 % KEPT] = archive(readings);
        }
        free(readings);
    }
    return 0;
}
