#include "profcodec/port.h"

/* From profcodec.ld. The address of the size is its value. */
extern const uint8_t pfc_build_id_start[], pfc_build_id_size[];

const pfc_bytes pfc_port_build_id = {pfc_build_id_start, (size_t)pfc_build_id_size};
