/* Output for the recorders, which count flash and stack before speed. */
#ifndef PFC_BASE_TRICKLE_H
#define PFC_BASE_TRICKLE_H

#include "profcodec/base.h"

/* As pfc_put_u8, in half the code. */
void pfc_trickle(pfc_sink *out, uint8_t byte);

#endif
