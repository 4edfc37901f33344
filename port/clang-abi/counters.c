/* What code built with -fprofile-instr-generate or -fprofile-generate needs of a runtime. Compile
 * this file with the same clang as that code, or else define PFC_RAW_VERSION: 10 for clang 19 to
 * 22, and 11 for clang 23. */
#include "profcodec/counters.h"

#ifndef PFC_RAW_VERSION
#if defined __clang__ && __clang_major__ >= 23
#define PFC_RAW_VERSION 11
#else
#define PFC_RAW_VERSION 10
#endif
#endif

/* From profcodec.ld. The address of a `_size` is its value. */
extern const uint8_t pfc_build_id_start[], pfc_build_id_size[];
extern const uint8_t pfc_counters_start[], pfc_counters_size[];
extern const uint8_t pfc_bitmap_start[], pfc_bitmap_size[];
#define SECTION(name) {pfc_##name##_start, (size_t)pfc_##name##_size}

/* Instrumented objects name this, to draw the runtime out of its archive. */
const int __llvm_profile_runtime = 0;

/* The compiler defines its own if it has flags to add. */
__attribute__((weak)) const uint64_t __llvm_profile_raw_version = PFC_RAW_VERSION;

__attribute__((weak)) extern const pfc_value_pool pfc_program_values;

static uint32_t serial;

const pfc_counters pfc_program_counters = {&__llvm_profile_raw_version, &serial,
                                           &pfc_program_values,         SECTION(build_id),
                                           SECTION(counters),           SECTION(bitmap)};

/* The first priority that is not the C library's. */
__attribute__((constructor(101))) static void reset_at_start(void)
{
    pfc_counters_reset(&pfc_program_counters);
}
