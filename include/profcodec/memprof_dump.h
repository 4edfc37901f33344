/* Raw MemProf dumps (.memprofraw), versions 1 to 5, which hold addresses and need their program. */
#ifndef PROFCODEC_MEMPROF_DUMP_H
#define PROFCODEC_MEMPROF_DUMP_H

#include "profcodec/memprof_build.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Checks a whole dump, symbolizes it with `program`, the ELF file that wrote it, and adds its
 * contexts. Frames in other modules are left out. It borrows from `scratch`, which is not the
 * builder's arena. A failure may leave part of it added; if its section is "ELF" or starts with a
 * dot, its offset is in `program`.
 * PFC_MISMATCH  The dump is from another program, or no stack in it has debug info. */
PFC_MUST_USE pfc_status pfc_memprof_load_dump(pfc_memprof_builder *builder, pfc_bytes file,
                                              pfc_bytes program, pfc_arena *scratch,
                                              pfc_error *err);

#ifdef __cplusplus
}
#endif
#endif
