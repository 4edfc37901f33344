#include "profcodec/port.h"

#include <stdio.h>
#include <time.h>

bool pfc_port_console_write(void *context, const uint8_t *data, size_t size)
{
    (void)context;
    return fwrite(data, 1, size, stdout) == size && fflush(stdout) == 0;
}

uint64_t pfc_port_seed(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}
