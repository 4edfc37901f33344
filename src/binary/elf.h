/* ELF files of either width and byte order, read in place. Opening checks the tables, so what
 * follows cannot fail. An open file never changes, and threads may share it. */
#ifndef PFC_BINARY_ELF_H
#define PFC_BINARY_ELF_H

#include "base/cursor.h"

enum { PFC_ET_REL = 1 };
enum { PFC_EM_ARM = 40, PFC_EM_X86_64 = 62, PFC_EM_AARCH64 = 183 };
enum { PFC_SHT_NULL = 0, PFC_SHT_SYMTAB = 2, PFC_SHT_NOTE = 7, PFC_SHT_NOBITS = 8 };
enum { PFC_SHF_ALLOC = 2, PFC_SHF_EXECINSTR = 4, PFC_SHF_COMPRESSED = 0x800 };
enum { PFC_PT_LOAD = 1, PFC_PT_NOTE = 4 };
enum { PFC_PF_X = 1 };
enum { PFC_STT_OBJECT = 1, PFC_STT_FUNC = 2 };

typedef struct pfc_elf {
    pfc_bytes file;
    bool big_endian;
    uint8_t address_size; /* 4 or 8. */
    uint16_t type, machine;
    uint32_t flags;
    uint64_t entry;
    uint32_t section_count, segment_count;
    uint32_t symbol_count; /* In .symtab; 0 if the file is stripped. */
    pfc_bytes build_id;    /* Empty if there is none. */

    /* Private. */
    pfc_bytes sections, segments, symbols;
    pfc_bytes section_names, symbol_names;
} pfc_elf;

typedef struct pfc_elf_section {
    pfc_bytes name;
    uint32_t type, link;
    uint64_t flags, address, size, alignment;
    pfc_bytes contents; /* As stored, so perhaps compressed. Empty for PFC_SHT_NOBITS. */
} pfc_elf_section;

typedef struct pfc_elf_segment {
    uint32_t type, flags;
    uint64_t offset, address, memory_size, alignment;
    pfc_bytes contents; /* Empty if the file lacks them, as one with only debug info may. */
} pfc_elf_segment;

typedef struct pfc_elf_symbol {
    pfc_bytes name;
    uint64_t address; /* Without the Thumb bit. */
    uint64_t size;
    uint8_t type;
    uint16_t section; /* 0 if the symbol is undefined. */
    bool is_thumb;
} pfc_elf_symbol;

PFC_MUST_USE pfc_status pfc_elf_open(pfc_elf *elf, pfc_bytes file, pfc_error *err);

/* Gives a stripped file the symbols of its debug file, which has the same build id. */
static inline void pfc_elf_borrow_symbols(pfc_elf *elf, const pfc_elf *debug)
{
    if (debug->address_size != elf->address_size || debug->big_endian != elf->big_endian) return;
    elf->symbol_count = debug->symbol_count;
    elf->symbols = debug->symbols;
    elf->symbol_names = debug->symbol_names;
}

/* Each `index` is below its count. */
pfc_elf_section pfc_elf_section_at(const pfc_elf *elf, uint32_t index);
pfc_elf_segment pfc_elf_segment_at(const pfc_elf *elf, uint32_t index);
pfc_elf_symbol pfc_elf_symbol_at(const pfc_elf *elf, uint32_t index);

/* The first `most` bytes of its name, for a caller that may ask very often. */
pfc_bytes pfc_elf_symbol_name(const pfc_elf *elf, uint32_t index, size_t most);

/* The first section, or defined symbol, of that name. If there is none the result is all zeros.
 * Both search linearly. */
bool pfc_elf_find_section(const pfc_elf *elf, pfc_bytes name, pfc_elf_section *section);
bool pfc_elf_find_symbol(const pfc_elf *elf, pfc_bytes name, pfc_elf_symbol *symbol);

/* The same file with the symbols of section `index`, such as .dynsym, in place of its own. */
pfc_elf pfc_elf_with_symbols(const pfc_elf *elf, uint32_t index);

/* What the file holds from a link-time address to the end of its segment, or an empty view. */
pfc_bytes pfc_elf_bytes_at(const pfc_elf *elf, uint64_t address);

/* A cursor in the file's byte order over `part`, a view into the file. */
pfc_cursor pfc_elf_cursor(const pfc_elf *elf, pfc_bytes part, const char *section, pfc_error *err);

#endif
