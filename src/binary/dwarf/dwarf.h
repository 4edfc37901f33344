/* DWARF's sections, units and entries: what the symbolizer and the search for counters share. */
#ifndef PFC_BINARY_DWARF_H
#define PFC_BINARY_DWARF_H

#include "base/set.h"
#include "binary/elf.h"

enum {
    PFC_TAG_COMPILE_UNIT = 0x11,
    PFC_TAG_INLINED_SUBROUTINE = 0x1d,
    PFC_TAG_SUBPROGRAM = 0x2e,
    PFC_TAG_VARIABLE = 0x34,
    PFC_TAG_LLVM_ANNOTATION = 0x6000
};

typedef enum pfc_debug_section {
    PFC_DEBUG_INFO,
    PFC_DEBUG_ABBREV,
    PFC_DEBUG_LINE,
    PFC_DEBUG_STR,
    PFC_DEBUG_LINE_STR,
    PFC_DEBUG_STR_OFFSETS,
    PFC_DEBUG_ADDR,
    PFC_DEBUG_RANGES,
    PFC_DEBUG_RNGLISTS,
    PFC_DEBUG_SECTION_COUNT
} pfc_debug_section;

/* The attributes that we have a use for. All others are read into PFC_AT_OTHER. */
typedef enum pfc_attribute {
    PFC_AT_OTHER,
    PFC_AT_NAME,
    PFC_AT_LINKAGE_NAME,
    PFC_AT_DECL_LINE,
    PFC_AT_ABSTRACT_ORIGIN,
    PFC_AT_SPECIFICATION,
    PFC_AT_LOW_PC,
    PFC_AT_HIGH_PC,
    PFC_AT_RANGES,
    PFC_AT_CALL_FILE,
    PFC_AT_CALL_LINE,
    PFC_AT_CALL_COLUMN,
    PFC_AT_DISCRIMINATOR,
    PFC_AT_LOCATION,
    PFC_AT_CONST_VALUE,
    PFC_AT_STMT_LIST,
    PFC_AT_LANGUAGE,
    PFC_AT_COMP_DIR,
    PFC_AT_DWO_NAME,
    PFC_AT_STR_OFFSETS_BASE,
    PFC_AT_ADDR_BASE,
    PFC_AT_RNGLISTS_BASE,
    PFC_AT_COUNT
} pfc_attribute;

/* What a form means, whatever its width. */
typedef enum pfc_form_kind {
    PFC_FORM_UNKNOWN,
    PFC_FORM_NUMBER,
    PFC_FORM_BYTES, /* A block, or a string held in place. */
    PFC_FORM_ADDRESS,
    PFC_FORM_ADDRESS_INDEX,
    PFC_FORM_STR_OFFSET,
    PFC_FORM_LINE_STR_OFFSET,
    PFC_FORM_STR_INDEX,
    PFC_FORM_LIST_INDEX,
    PFC_FORM_UNIT_OFFSET,
    PFC_FORM_INFO_OFFSET,
    PFC_FORM_SUPPLEMENTARY /* It lies in another file, as dwz leaves it. */
} pfc_form_kind;

typedef struct pfc_dwarf_value {
    pfc_form_kind kind;
    uint64_t number;
    pfc_bytes bytes;
} pfc_dwarf_value;

/* What the sizes of forms depend on. */
typedef struct pfc_dwarf_encoding {
    uint8_t address_size, offset_size;
    uint16_t version;
} pfc_dwarf_encoding;

typedef struct pfc_abbreviation {
    uint64_t code;
    uint32_t first_field, field_count;
    uint32_t attributes; /* Bit N is set if it has pfc_attribute N. */
    uint32_t size;       /* Of all its values, or PFC_NONE if that varies. */
    uint16_t tag;
    bool has_children;
} pfc_abbreviation;

/* A form's kind, and its size in bytes or another way in which it is stored. */
typedef struct pfc_form_rule {
    uint8_t kind, storage;
} pfc_form_rule;

typedef struct pfc_dwarf_field {
    int64_t constant; /* For DW_FORM_implicit_const. */
    uint16_t form;
    pfc_form_rule rule;
    uint8_t attribute;
} pfc_dwarf_field;

typedef struct pfc_dwarf_unit {
    size_t start, root, end; /* Offsets in .debug_info. */
    pfc_dwarf_encoding encoding;
    uint32_t abbreviations;
    uint64_t base_address, str_offsets_base, addr_base, rnglists_base;
    bool is_split, is_assembly;
    bool has_code; /* Set by the symbolizer. */
} pfc_dwarf_unit;

typedef struct pfc_dwarf_entry {
    pfc_abbreviation shape;
    pfc_dwarf_value values[PFC_AT_COUNT]; /* Only those that the shape has are set. */
} pfc_dwarf_entry;

typedef struct pfc_dwarf {
    pfc_elf elf;
    pfc_arena *arena;
    pfc_error err; /* Its offset counts from the start of its section. */
    pfc_bytes sections[PFC_DEBUG_SECTION_COUNT];
    uint64_t work_left;
    pfc_array units; /* Of pfc_dwarf_unit, in file order. Type units are left out. */
    pfc_set abbreviation_tables;
    pfc_array fields; /* Of pfc_dwarf_field. */
} pfc_dwarf;

/* ---- sections.c ---- */

/* Finds the sections and inflates them. Failures here go straight to `err`. */
pfc_status pfc_dwarf_open(pfc_dwarf *dwarf, pfc_bytes file, pfc_arena *arena, pfc_error *err);

/* Passes on any failure in `dwarf->err`, placed in the file, and returns the status of `err`. */
pfc_status pfc_dwarf_report(const pfc_dwarf *dwarf, pfc_error *err);

inline bool pfc_dwarf_ok(const pfc_dwarf *dwarf)
{
    return dwarf->err.status == PFC_OK;
}

pfc_cursor pfc_dwarf_cursor(pfc_dwarf *dwarf, pfc_debug_section section, uint64_t offset);

/* Returns `fits`, and records a full arena if it is false. */
bool pfc_dwarf_fits(pfc_dwarf *dwarf, bool fits);

/* The slow ways out of the two below. */
void *pfc_dwarf_grow(pfc_dwarf *dwarf, pfc_array *array);
void pfc_dwarf_refuse_work(const pfc_cursor *in);

/* Entries may share lists, tables and strings, and values may take no bytes, so a small file can
 * describe a vast amount. Such work is charged to an allowance in proportion to the file. Returns
 * false once that is spent, or after any other failure. */
inline bool pfc_dwarf_charge(pfc_dwarf *dwarf, const pfc_cursor *in, uint64_t work)
{
    if (work > dwarf->work_left)
        pfc_dwarf_refuse_work(in);
    else
        dwarf->work_left -= work;
    return pfc_dwarf_ok(dwarf);
}

/* Appends a copy of the item that the last argument points to, or records why not. The array's
 * growth is charged. */
#define PFC_DWARF_APPEND(dwarf, array, ...) \
    pfc_dwarf_append_sized(dwarf, array, __VA_ARGS__, sizeof *(__VA_ARGS__))

inline bool pfc_dwarf_append_sized(pfc_dwarf *dwarf, pfc_array *array, const void *item,
                                   size_t size)
{
    void *place = array->count < array->capacity ? pfc_array_at(array, array->count++)
                                                 : pfc_dwarf_grow(dwarf, array);
    if (place) __builtin_memcpy(place, item, size);
    return place;
}

/* ---- values.c ---- */

enum { PFC_DW_FORM_IMPLICIT_CONST = 0x21 };

pfc_form_rule pfc_rule_of(pfc_dwarf_encoding encoding, uint64_t form);
/* The bytes that a form takes, or PFC_NONE if that varies or the form is unknown. */
uint32_t pfc_form_size(pfc_form_rule rule);

void pfc_read_form(pfc_cursor *in, pfc_dwarf_encoding encoding, uint64_t form,
                   pfc_dwarf_value *value);

/* For the values that follow an entry's shape. */
void pfc_read_values(pfc_dwarf *dwarf, const pfc_dwarf_unit *unit, pfc_cursor *in,
                     pfc_dwarf_entry *entry);
void pfc_skip_values(pfc_dwarf *dwarf, const pfc_dwarf_unit *unit, pfc_cursor *in,
                     const pfc_dwarf_entry *entry);

/* Each follows a value to what it stands for. A value of another kind gives nothing. */
pfc_bytes pfc_dwarf_string(pfc_dwarf *dwarf, const pfc_dwarf_unit *unit,
                           const pfc_dwarf_value *value);
uint64_t pfc_dwarf_address(pfc_dwarf *dwarf, const pfc_dwarf_unit *unit,
                           const pfc_dwarf_value *value);
uint64_t pfc_dwarf_address_at(pfc_dwarf *dwarf, const pfc_dwarf_unit *unit, uint64_t index);

/* Item `index` of an array of `size`-byte numbers that starts at `base`. */
uint64_t pfc_dwarf_item(pfc_dwarf *dwarf, pfc_debug_section section, uint64_t base, uint64_t index,
                        uint8_t size);

/* Records that a value lies in a supplementary file. */
void pfc_dwarf_refuse_supplement(pfc_dwarf *dwarf);

/* ---- abbreviations.c ---- */

/* The id of the table at `offset`. It is parsed only as far as look-ups need. */
uint32_t pfc_abbreviation_table(pfc_dwarf *dwarf, uint64_t offset, pfc_dwarf_encoding encoding);

/* Reads an entry's shape. Returns false for the mark that ends a list of children, or on failure.
 * Its values follow, to be read or skipped. */
bool pfc_read_shape(pfc_dwarf *dwarf, const pfc_dwarf_unit *unit, pfc_cursor *in,
                    pfc_dwarf_entry *entry);

/* ---- units.c ---- */

/* Reads a unit's or a line table's length, confines the cursor to it, and returns the size of its
 * offsets. */
uint8_t pfc_read_initial_length(pfc_cursor *in);

/* Reads each unit's header and root entry. */
void pfc_dwarf_list_units(pfc_dwarf *dwarf);

/* A cursor at an entry of the unit, which ends where the unit does. */
pfc_cursor pfc_unit_cursor(pfc_dwarf *dwarf, const pfc_dwarf_unit *unit, size_t offset);

/* The same at the root, for a walk over all entries. It refuses a split unit. */
pfc_cursor pfc_unit_walk(pfc_dwarf *dwarf, const pfc_dwarf_unit *unit);

/* Reads the whole entry at an offset. Where there is none, it has no attributes. */
void pfc_read_entry_at(pfc_dwarf *dwarf, const pfc_dwarf_unit *unit, size_t offset,
                       pfc_dwarf_entry *entry);

/* Reads the entry that a value in `*unit` refers to, and updates `*unit`. Returns false if the
 * value is no reference that we follow, or on failure. */
bool pfc_follow_reference(pfc_dwarf *dwarf, const pfc_dwarf_unit **unit, pfc_dwarf_value reference,
                          pfc_dwarf_entry *entry);

inline bool pfc_entry_has(const pfc_dwarf_entry *entry, pfc_attribute attribute)
{
    return entry->shape.attributes >> attribute & 1;
}

/* Each is 0 or empty if the entry lacks the attribute. */
inline uint64_t pfc_entry_number(const pfc_dwarf_entry *entry, pfc_attribute attribute)
{
    return pfc_entry_has(entry, attribute) ? entry->values[attribute].number : 0;
}

pfc_bytes pfc_entry_string(pfc_dwarf *dwarf, const pfc_dwarf_unit *unit,
                           const pfc_dwarf_entry *entry, pfc_attribute attribute);

#endif
