#include "profcodec/port.h"

#include "semihost.h"

bool pfc_port_console_write(void *context, const uint8_t *data, size_t size)
{
    static pfc_semihost_file console;
    static bool is_open;
    (void)context;
    if (!is_open) is_open = pfc_semihost_create(&console, PFC_SEMIHOST_CONSOLE);
    return is_open && pfc_semihost_write(&console, data, size);
}

uint64_t pfc_port_seed(void)
{
    return pfc_semihost_entropy();
}
