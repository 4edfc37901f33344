/* A line table's header and its paths (DWARF 5, section 6.2.4). */
#include "base/sink.h"
#include "binary/dwarf/lines.h"

enum { LNCT_PATH = 1, LNCT_DIRECTORY_INDEX = 2 };

/* Or a directory, which has only a path. */
typedef struct source_file {
    pfc_bytes path;
    uint64_t directory;
    bool is_joined; /* Whether `path` includes the directory yet. */
} source_file;

bool pfc_read_line_file(pfc_dwarf *dwarf, pfc_cursor *in, pfc_line_table *table)
{
    source_file file = {.path = pfc_read_string(in, "file")};
    if (file.path.size == 0) return false;
    file.directory = pfc_read_uleb(in, "file");
    pfc_read_uleb(in, "file time");
    pfc_read_uleb(in, "file size");
    return PFC_DWARF_APPEND(dwarf, &table->files, &file);
}

/* Up to version 4, entry 0 of both lists is implied, and an empty name ends each. */
static void read_terminated_lists(pfc_dwarf *dwarf, pfc_cursor *in, pfc_bytes compiled_in,
                                  pfc_line_table *table)
{
    source_file directory = {.path = compiled_in};
    do {
        PFC_DWARF_APPEND(dwarf, &table->directories, &directory);
        directory.path = pfc_read_string(in, "directory");
    } while (directory.path.size);

    PFC_DWARF_APPEND(dwarf, &table->files, &(source_file){.is_joined = true});
    while (pfc_read_line_file(dwarf, in, table)) continue;
}

/* In version 5 each list begins with the format of its entries. */
static void read_described_list(pfc_dwarf *dwarf, const pfc_dwarf_unit *unit, pfc_cursor *in,
                                pfc_dwarf_encoding encoding, pfc_array *list)
{
    uint8_t field_count = pfc_read_u8(in, "path format");
    const pfc_cursor first_field = *in;
    for (unsigned i = 0; i < 2U * field_count; i++) pfc_read_uleb(in, "path format");
    uint64_t count = pfc_read_uleb(in, "path count");
    for (; count > 0 && pfc_dwarf_charge(dwarf, in, 16U + field_count); count--) {
        source_file file = {0};
        pfc_cursor format = first_field;
        for (unsigned i = 0; i < field_count; i++) {
            uint64_t content = pfc_read_uleb(&format, "path format");
            pfc_dwarf_value value;
            pfc_read_form(in, encoding, pfc_read_uleb(&format, "path format"), &value);
            if (content == LNCT_PATH) file.path = pfc_dwarf_string(dwarf, unit, &value);
            if (content == LNCT_DIRECTORY_INDEX) file.directory = value.number;
        }
        PFC_DWARF_APPEND(dwarf, list, &file);
    }
}

void pfc_read_line_header(pfc_dwarf *dwarf, const pfc_dwarf_unit *unit, pfc_line_table *table)
{
    static const char what[] = "header";
    pfc_dwarf_entry root;
    pfc_read_entry_at(dwarf, unit, unit->root, &root);
    if (!pfc_entry_has(&root, PFC_AT_STMT_LIST)) return;
    pfc_cursor in = pfc_dwarf_cursor(dwarf, PFC_DEBUG_LINE, root.values[PFC_AT_STMT_LIST].number);
    pfc_dwarf_encoding *encoding = &table->encoding;
    encoding->address_size = unit->encoding.address_size;
    encoding->offset_size = pfc_read_initial_length(&in);
    encoding->version = pfc_read_u16(&in, what);
    if (encoding->version < 2 || encoding->version > 5)
        pfc_fail_with(&in, PFC_UNSUPPORTED, "version {} is not one of 2 to 5", encoding->version,
                      0);
    if (encoding->version == 5) pfc_take(&in, 2, what);
    pfc_bytes header = pfc_read_bytes(&in, pfc_read_uint(&in, encoding->offset_size, what), what);
    table->program = in.at;
    table->end = in.file.size;

    pfc_focus(&in, header);
    table->instruction_size = pfc_read_u8(&in, what);
    if (encoding->version >= 4 && pfc_read_u8(&in, what) > 1)
        pfc_fail(&in, PFC_UNSUPPORTED, "the lines are for a VLIW processor");
    pfc_take(&in, 1, what);
    table->line_base = (int8_t)pfc_read_u8(&in, what);
    table->line_range = pfc_read_u8(&in, what);
    table->opcode_base = pfc_read_u8(&in, what);
    if (table->line_range == 0 || table->opcode_base == 0)
        pfc_fail(&in, PFC_MALFORMED, "the line range or the opcode base is 0");
    table->operand_counts = pfc_read_bytes(&in, table->opcode_base - 1U, what);

    table->directories = table->files = PFC_ARRAY_OF(source_file);
    if (!pfc_dwarf_charge(dwarf, &in, 4 * (uint64_t)header.size)) return;
    if (encoding->version < 5) {
        read_terminated_lists(dwarf, &in, pfc_entry_string(dwarf, unit, &root, PFC_AT_COMP_DIR),
                              table);
    } else {
        read_described_list(dwarf, unit, &in, *encoding, &table->directories);
        read_described_list(dwarf, unit, &in, *encoding, &table->files);
    }
}

static bool is_separator(uint8_t c)
{
    return c == '/' || c == '\\';
}

/* Firmware is often built on Windows, so a drive counts too. */
static bool is_absolute(pfc_bytes path)
{
    if (path.size > 2 && path.data[1] == ':') return is_separator(path.data[2]);
    return path.size && is_separator(path.data[0]);
}

static pfc_bytes join(pfc_dwarf *dwarf, const pfc_line_table *table, uint64_t index, pfc_bytes path)
{
    if (is_absolute(path) || index >= table->directories.count) return path;
    pfc_bytes directory = PFC_ITEMS(table->directories, source_file)[index].path;
    if (directory.size == 0) return path;
    size_t size = directory.size + 1 + path.size;
    pfc_cursor in = pfc_dwarf_cursor(dwarf, PFC_DEBUG_LINE, table->program);
    if (!pfc_dwarf_charge(dwarf, &in, size / 4)) return path;
    uint8_t *memory = PFC_NEW_RAW(dwarf->arena, uint8_t, size);
    if (!pfc_dwarf_fits(dwarf, memory)) return path;
    pfc_sink out;
    pfc_sink_init(&out, memory, size, NULL, NULL);
    pfc_put_bytes(&out, directory);
    if (!is_separator(directory.data[directory.size - 1])) pfc_put_u8(&out, '/');
    pfc_put_bytes(&out, path);
    return (pfc_bytes){memory, out.used};
}

pfc_bytes pfc_line_file(pfc_dwarf *dwarf, pfc_line_table *table, uint64_t index)
{
    if (index >= table->files.count) return (pfc_bytes){0};
    source_file *file = &PFC_ITEMS(table->files, source_file)[index];
    if (!file->is_joined) {
        if (file->directory != 0) file->path = join(dwarf, table, file->directory, file->path);
        file->path = join(dwarf, table, 0, file->path);
        file->is_joined = true;
    }
    return file->path;
}
