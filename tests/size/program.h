/* What the measured programs share. */
#ifndef TESTS_SIZE_PROGRAM_H
#define TESTS_SIZE_PROGRAM_H

#include "profcodec/base.h"

/* A sink's callback. Its cost is the user's. */
static inline bool discard(void *context, const uint8_t *data, size_t size)
{
    (void)context, (void)data, (void)size;
    return true;
}

#endif
