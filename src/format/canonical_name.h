#ifndef PFC_FORMAT_CANONICAL_NAME_H
#define PFC_FORMAT_CANONICAL_NAME_H

#include "base/bytes.h"

/* A function's name as profiles have it: without the `.llvm.N` and `.part.N` that compilers add. */
pfc_bytes pfc_canonical_name(pfc_bytes name);

#endif
