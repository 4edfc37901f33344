/* The code to be measured: it keeps 8 readings, and sends a packet for each. */
#include "logger.h"

#include <stdlib.h>

static void *volatile newest;

__attribute__((noinline)) static void *new_buffer(size_t size)
{
    return newest = malloc(size);
}

__attribute__((noinline)) static void keep_reading(void)
{
    new_buffer(24);
}

__attribute__((noinline)) static void send_packet(int reading)
{
    free(new_buffer(reading % 2 ? 64 : 128));
}

__attribute__((noinline)) static void raise_alarm(void)
{
    new_buffer(512);
}

void run_logger(void)
{
    for (int reading = 0; reading < 8; reading++) {
        keep_reading();
        send_packet(reading);
        if (!newest) raise_alarm();
    }
}
