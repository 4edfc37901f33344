/* Apart from counters.c, so that only a program that uses this needs the standalone fragment. */
#include "profcodec/counters.h"

/* The address of a `_size` is its value. */
extern const uint8_t pfc_standalone_records_start[], pfc_standalone_records_size[];
extern const uint8_t pfc_standalone_names_start[], pfc_standalone_names_size[];

const pfc_records pfc_program_records = {
    &pfc_program_counters,
    {pfc_standalone_records_start, (size_t)pfc_standalone_records_size},
    {pfc_standalone_names_start, (size_t)pfc_standalone_names_size}};
