/* -profile-correlate=debug-info describes each function's counters, and from LLVM 23 its bitmap, as
 * a variable with annotations for children. */
#include "base/arithmetic.h"
#include "binary/dwarf/dwarf.h"
#include "coding/md5.h"
#include "profcodec/instr.h"

enum { OP_ADDR = 0x03, OP_ADDRX = 0xa1, OP_GNU_ADDR_INDEX = 0xfb };

/* What the annotations of one variable say. */
typedef struct variable {
    pfc_bytes function;
    uint64_t address, hash, counters, bitmap_bits;
    bool has_hash;
} variable;

/* A function's counters and bitmap lie in one unit, and have only its name in common. */
typedef struct bitmap {
    uint64_t name_hash, unit;
    uint64_t address;
    uint32_t size;
} bitmap;

typedef struct finder {
    pfc_dwarf dwarf;
    const pfc_dwarf_unit *unit;
    pfc_array probes;
    pfc_set bitmaps;
} finder;

static bool find_address(finder *self, const pfc_dwarf_entry *entry, uint64_t *address)
{
    if (!pfc_entry_has(entry, PFC_AT_LOCATION)) return false;
    pfc_error err = {0};
    pfc_cursor in = pfc_cursor_over(entry->values[PFC_AT_LOCATION].bytes, NULL, &err);
    in.big_endian = self->dwarf.elf.big_endian;
    uint8_t operation = pfc_read_u8(&in, "location");
    if (operation == OP_ADDR) {
        *address = pfc_read_uint(&in, self->unit->encoding.address_size, "location");
        return pfc_ok(&in);
    }
    uint64_t index = pfc_read_uleb(&in, "location");
    if (!pfc_ok(&in) || (operation != OP_ADDRX && operation != OP_GNU_ADDR_INDEX)) return false;
    *address = pfc_dwarf_address_at(&self->dwarf, self->unit, index);
    return true;
}

/* Reads the annotations that follow a variable's entry, on a cursor of its own. */
static void annotate(finder *self, pfc_cursor in, variable *found)
{
    pfc_dwarf *dwarf = &self->dwarf;
    pfc_dwarf_entry entry;
    while (pfc_read_shape(dwarf, self->unit, &in, &entry) &&
           entry.shape.tag == PFC_TAG_LLVM_ANNOTATION) {
        pfc_read_values(dwarf, self->unit, &in, &entry);
        pfc_bytes key = pfc_entry_string(dwarf, self->unit, &entry, PFC_AT_NAME);
        uint64_t number = pfc_entry_number(&entry, PFC_AT_CONST_VALUE);
        if (pfc_bytes_equal(key, PFC_TEXT("Function Name"))) {
            found->function = pfc_entry_string(dwarf, self->unit, &entry, PFC_AT_CONST_VALUE);
        } else if (pfc_bytes_equal(key, PFC_TEXT("CFG Hash"))) {
            found->hash = number;
            found->has_hash = true;
        } else if (pfc_bytes_equal(key, PFC_TEXT("Num Counters"))) {
            found->counters = number;
        } else if (pfc_bytes_equal(key, PFC_TEXT("Num BitmapBits"))) {
            found->bitmap_bits = number;
        }
    }
}

static bitmap key_of(const finder *self, pfc_bytes function)
{
    return (bitmap){.name_hash = pfc_md5(function), .unit = self->unit->start};
}

/* Sizes stop at UINT32_MAX, which no section has room for. */
static void add_variable(finder *self, const variable *found)
{
    if (found->counters && found->has_hash) {
        pfc_instr_probe probe = {.name = found->function,
                                 .hash = found->hash,
                                 .counters_address = found->address,
                                 .counter_count = (uint32_t)pfc_min(found->counters, UINT32_MAX)};
        PFC_DWARF_APPEND(&self->dwarf, &self->probes, &probe);
    } else if (found->bitmap_bits) {
        bitmap bits = key_of(self, found->function);
        bits.address = found->address;
        bits.size = (uint32_t)pfc_min(((found->bitmap_bits - 1) >> 3) + 1, UINT32_MAX);
        uint32_t id = pfc_set_intern(&self->bitmaps, self->dwarf.arena, &bits);
        if (pfc_dwarf_fits(&self->dwarf, id != PFC_NONE))
            PFC_ITEMS(self->bitmaps.array, bitmap)[id] = bits;
    }
}

static void search_unit(finder *self)
{
    pfc_dwarf *dwarf = &self->dwarf;
    pfc_dwarf_entry entry;
    for (pfc_cursor in = pfc_unit_walk(dwarf, self->unit); pfc_left(&in) && pfc_ok(&in);) {
        if (!pfc_read_shape(dwarf, self->unit, &in, &entry)) continue;
        if (entry.shape.tag != PFC_TAG_VARIABLE || !entry.shape.has_children) {
            pfc_skip_values(dwarf, self->unit, &in, &entry);
            continue;
        }
        variable found = {0};
        pfc_read_values(dwarf, self->unit, &in, &entry);
        if (find_address(self, &entry, &found.address)) annotate(self, in, &found);
        if (found.function.size && pfc_dwarf_charge(dwarf, &in, found.function.size))
            add_variable(self, &found);
    }
}

static void attach_bitmaps(finder *self, uint32_t first_probe)
{
    for (uint32_t i = first_probe; self->bitmaps.array.count && i < self->probes.count; i++) {
        pfc_instr_probe *probe = pfc_array_at(&self->probes, i);
        bitmap key = key_of(self, probe->name);
        uint32_t id = pfc_set_find(&self->bitmaps, &key);
        if (id == PFC_NONE) continue;
        const bitmap *bits = pfc_array_at(&self->bitmaps.array, id);
        probe->bitmap_address = bits->address;
        probe->bitmap_size = bits->size;
    }
}

pfc_status pfc_instr_program_find_probes(pfc_instr_program *program, pfc_bytes file,
                                         pfc_arena *arena, pfc_error *err)
{
    finder self = {.probes = PFC_ARRAY_OF(pfc_instr_probe),
                   .bitmaps = PFC_SET_OF(bitmap, offsetof(bitmap, address))};
    if (pfc_dwarf_open(&self.dwarf, file, arena, err) != PFC_OK) return err->status;
    pfc_dwarf_list_units(&self.dwarf);
    for (uint32_t id = 0; id < self.dwarf.units.count && pfc_dwarf_ok(&self.dwarf); id++) {
        uint32_t first_probe = self.probes.count;
        self.unit = pfc_array_at(&self.dwarf.units, id);
        search_unit(&self);
        attach_bitmaps(&self, first_probe);
    }
    if (pfc_dwarf_report(&self.dwarf, err) != PFC_OK) return err->status;
    program->probes = self.probes.items;
    program->probe_count = self.probes.count;
    return PFC_OK;
}
