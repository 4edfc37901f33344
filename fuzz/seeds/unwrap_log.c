/* Turns a small console log into captures as fuzz/captures.h has them. */
#include "profcodec/capture.h"

#include <stdio.h>

int main(void)
{
    static uint8_t text[1 << 16], memory[1 << 20];
    pfc_arena arena;
    pfc_arena_init(&arena, memory, sizeof memory);
    pfc_log log = {.file = {text, fread(text, 1, sizeof text, stdin)}};
    pfc_error err = {0};
    for (pfc_capture capture; pfc_log_next(&log, &capture, &arena, &err) == PFC_OK;) {
        putchar((uint8_t)capture.numbers.size);
        putchar((uint8_t)(capture.numbers.size >> 8));
        fwrite(capture.numbers.data, 1, capture.numbers.size, stdout);
    }
    return err.status != PFC_OK;
}
