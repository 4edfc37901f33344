#include "format/names.h"

#include "base/arithmetic.h"
#include "base/scan.h"
#include "coding/inflate.h"

typedef struct name_block {
    pfc_bytes payload;
    uint64_t plain_size;
    bool is_compressed;
} name_block;

static name_block read_block(pfc_cursor *in)
{
    uint64_t plain_size = pfc_read_uleb(in, "size of the names");
    uint64_t compressed_size = pfc_read_uleb(in, "compressed size of the names");
    pfc_bytes payload = pfc_read_bytes(in, compressed_size ? compressed_size : plain_size, "names");
    while (pfc_left(in) && in->file.data[in->at] == 0) in->at++;
    return (name_block){payload, plain_size, compressed_size != 0};
}

pfc_bytes pfc_skip_name_block(pfc_cursor *in, pfc_name_sizes *sizes)
{
    const pfc_cursor start = *in;
    name_block block = read_block(in);
    sizes->stored += block.payload.size;
    sizes->plain = pfc_saturating_add(sizes->plain, block.plain_size);
    if (pfc_grows_too_far(sizes->stored, sizes->plain))
        pfc_fail_with(&start, PFC_LIMIT, "{} bytes of names would grow too far, to {}",
                      sizes->stored, sizes->plain);
    if (!pfc_ok(in)) return (pfc_bytes){0};
    const uint8_t *first = in->file.data + start.at;
    return (pfc_bytes){first, (size_t)(block.payload.data - first) + block.payload.size};
}

pfc_bytes pfc_read_name_block(pfc_cursor *in, pfc_arena *arena)
{
    name_block block = read_block(in);
    return block.is_compressed ? pfc_inflate_new(in, block.payload, block.plain_size, arena)
                               : block.payload;
}

bool pfc_names_next(pfc_names *names, pfc_bytes *name)
{
    while (pfc_ok(&names->in)) {
        if (names->text.size && names->allowed == 0) {
            pfc_fail_with(&names->in, PFC_LIMIT, "there are over {} names to a compressed byte",
                          PFC_MOST_NAMES_A_BYTE, 0);
        } else if (names->text.size) {
            names->allowed--;
            *name = pfc_split(&names->text, PFC_NAME_SEPARATOR);
            if (name->size) return true;
        } else if (pfc_left(&names->in)) {
            names->text = pfc_read_name_block(&names->in, names->arena);
        } else {
            break;
        }
    }
    return false;
}
