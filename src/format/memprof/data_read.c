/* The data-access block of version 4. */
#include "base/array.h"
#include "base/scan.h"
#include "format/memprof/read.h"
#include "format/names.h"

typedef struct reader {
    pfc_cursor in;
    pfc_arena *arena;
    pfc_array names, data;
    uint64_t allowance; /* The bytes of names that records may still refer to. */
} reader;

static void *need_room(const reader *self, void *memory)
{
    if (!memory) pfc_fail(&self->in, PFC_NO_SPACE, NULL);
    return pfc_ok(&self->in) ? memory : NULL;
}

static void add(reader *self, pfc_memprof_datum datum)
{
    pfc_memprof_datum *slot = need_room(self, pfc_array_extend(&self->data, self->arena, 1));
    if (slot) *slot = datum;
}

static pfc_bytes require_symbol(const reader *self, pfc_bytes name)
{
    if (name.size == 0) pfc_fail(&self->in, PFC_MALFORMED, "a symbol has no name");
    return name;
}

/* One block holds the names that records refer to, and then the cold symbols. */
static void read_names(reader *self)
{
    uint64_t indexed = pfc_read_u64(&self->in, "name count");
    uint64_t cold = pfc_read_u64(&self->in, "name count");
    pfc_bytes block = pfc_read_bytes(&self->in, pfc_read_u64(&self->in, "names"), "names");
    pfc_cursor in = self->in;
    pfc_focus(&in, block);
    pfc_take(&self->in, pfc_padding(block.size), "names");
    pfc_bytes text = block.size ? pfc_read_name_block(&in, self->arena) : block;
    self->allowance = text.size;
    for (bool has_more = block.size; has_more && pfc_ok(&in);) {
        size_t left = text.size;
        pfc_bytes name = pfc_split(&text, PFC_NAME_SEPARATOR);
        has_more = name.size < left;
        if (self->names.count < indexed) {
            pfc_bytes *slot = need_room(self, pfc_array_push(&self->names, self->arena));
            if (slot) *slot = name;
        } else {
            add(self, (pfc_memprof_datum){require_symbol(self, name), .is_known_cold = true});
        }
    }
    if (self->names.count != indexed || self->data.count != cold || pfc_left(&in))
        pfc_fail(&in, PFC_MALFORMED, "the names differ from their count");
}

/* Whoever uses the data reads a name at each reference, so a huge one that is referred to again and
 * again would take quadratic time. Only paths repeat in a real profile. */
static pfc_bytes charge_for(reader *self, pfc_bytes name)
{
    enum { LONGEST_PATH = 4096 };
    self->allowance += LONGEST_PATH;
    if (name.size > self->allowance)
        pfc_fail_with(&self->in, PFC_LIMIT, "names of more than {} bytes are used too often",
                      LONGEST_PATH, 0);
    self->allowance -= name.size;
    return name;
}

static pfc_bytes name_at(reader *self, uint64_t index)
{
    if (pfc_ok(&self->in) && index < self->names.count)
        return charge_for(self, PFC_ITEMS(self->names, pfc_bytes)[index]);
    pfc_fail_with(&self->in, PFC_MALFORMED, "there is no name {}", index, 0);
    return (pfc_bytes){0};
}

static void read_sampled(reader *self)
{
    enum { LOCATION_SIZE = 12 };
    pfc_cursor *in = &self->in;
    pfc_memprof_datum datum = {0};
    uint64_t id = pfc_read_u64(in, "record");
    if (pfc_read_u8(in, "record"))
        datum.hash = id;
    else
        datum.symbol = require_symbol(self, name_at(self, id));
    datum.access_count = pfc_read_u64(in, "record");
    size_t count = datum.location_count = pfc_read_size(in, "locations");
    const uint8_t *bytes = pfc_read_array(in, count, LOCATION_SIZE, "locations").data;
    if (!pfc_ok(in)) return;
    pfc_memprof_location *locations =
        need_room(self, PFC_NEW_RAW(self->arena, pfc_memprof_location, count));
    for (size_t i = 0; locations && i < count; i++, bytes += LOCATION_SIZE)
        locations[i] =
            (pfc_memprof_location){name_at(self, pfc_load_u64(bytes)), pfc_load_u32(bytes + 8)};
    datum.locations = locations;
    add(self, datum);
}

pfc_status pfc_memprof_read_data(const pfc_memprof *profile, const pfc_memprof_datum **data,
                                 size_t *count, pfc_arena *arena, pfc_error *err)
{
    reader self = {pfc_memprof_cursor(profile, pfc_memprof_part(profile, PFC_RADIX_DATA), err),
                   arena, PFC_ARRAY_OF(pfc_bytes), PFC_ARRAY_OF(pfc_memprof_datum), 0};
    pfc_cursor *in = &self.in;
    in->section = "data-access profile";
    if (profile->has_extras && in->at) {
        read_names(&self);
        for (size_t left = pfc_read_size(in, "cold literals"); left > 0 && pfc_ok(in); left--)
            add(&self, (pfc_memprof_datum){.hash = pfc_read_u64(in, "cold literals"),
                                           .is_known_cold = true});
        for (size_t left = pfc_read_size(in, "records"); left > 0 && pfc_ok(in); left--)
            read_sampled(&self);
    }
    *data = self.data.items;
    *count = pfc_ok(in) ? self.data.count : 0;
    return err->status;
}
