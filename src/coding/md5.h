/* MD5 (RFC 1321), as LLVM uses it to name functions. It is no defence against forgery. */
#ifndef PFC_CODING_MD5_H
#define PFC_CODING_MD5_H

#include "base/bytes.h"

/* The first 8 bytes of the digest, little-endian: a name's hash, or GUID. */
uint64_t pfc_md5(pfc_bytes bytes);

/* The same for each of `count` texts, twice as fast. It takes 2 KiB of stack. */
void pfc_md5_each(const pfc_bytes *texts, size_t count, uint64_t *hashes);

#endif
