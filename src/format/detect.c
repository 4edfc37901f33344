#include "profcodec/detect.h"

#include "base/scan.h"
#include "format/detect_text.h"
#include "format/magic.h"

/* How far text that looks like a profile is searched for captures, and checked for being text. */
enum { CAPTURE_WINDOW = 64 * 1024, TEXT_WINDOW = 256 };

static const struct {
    const char *name;
    bool is_text;
} formats[] = {
    [PFC_FORMAT_UNKNOWN] = {"unknown format", false},
    [PFC_FORMAT_EMPTY] = {"empty file", true},
    [PFC_FORMAT_INDEXED] = {"indexed profile", false},
    [PFC_FORMAT_INSTR_RAW] = {"raw instrumentation profile", false},
    [PFC_FORMAT_INSTR_TEXT] = {"text instrumentation profile", true},
    [PFC_FORMAT_MEMPROF_RAW] = {"raw MemProf dump", false},
    [PFC_FORMAT_MEMPROF_YAML] = {"MemProf YAML", true},
    [PFC_FORMAT_SAMPLE_TEXT] = {"text sample profile", true},
    [PFC_FORMAT_SAMPLE_BINARY] = {"binary sample profile", false},
    [PFC_FORMAT_SAMPLE_EXTBINARY] = {"extbinary sample profile", false},
    [PFC_FORMAT_CAPTURE] = {"console log with captures", true},
    [PFC_FORMAT_ELF] = {"ELF file", false},
    [PFC_FORMAT_SAMPLE_COMPACT] = {"compact binary sample profile", false},
    [PFC_FORMAT_SAMPLE_GCC] = {"GCC sample profile", false},
    [PFC_FORMAT_UTF16] = {"UTF-16 text", false},
};

const char *pfc_format_name(pfc_format format)
{
    return formats[format].name;
}

bool pfc_format_is_text(pfc_format format)
{
    return formats[format].is_text;
}

static pfc_bytes window(pfc_bytes file, size_t size)
{
    return file.size > size ? pfc_bytes_head(file, size) : file;
}

static pfc_format by_magic(pfc_bytes file)
{
    uint64_t word = file.size >= 8 ? pfc_load_u64(file.data) : 0, swapped = pfc_swap_u64(word);
    if (word == PFC_MAGIC_INDEXED) return PFC_FORMAT_INDEXED;
    if (word == PFC_MAGIC_MEMPROF_RAW) return PFC_FORMAT_MEMPROF_RAW;
    if (word == PFC_MAGIC_RAW_64 || word == PFC_MAGIC_RAW_32 || swapped == PFC_MAGIC_RAW_64 ||
        swapped == PFC_MAGIC_RAW_32)
        return PFC_FORMAT_INSTR_RAW;
    if (pfc_starts_with(file, PFC_TEXT("\177ELF"))) return PFC_FORMAT_ELF;
    if (pfc_starts_with(file, PFC_TEXT("adcg*704"))) return PFC_FORMAT_SAMPLE_GCC;

    pfc_error ignored = {0};
    pfc_cursor in = pfc_cursor_over(file, NULL, &ignored);
    switch (pfc_read_uleb(&in, "magic")) {
    case PFC_MAGIC_SAMPLE_BINARY: return PFC_FORMAT_SAMPLE_BINARY;
    case PFC_MAGIC_SAMPLE_EXTBINARY: return PFC_FORMAT_SAMPLE_EXTBINARY;
    case PFC_MAGIC_SAMPLE_COMPACT: return PFC_FORMAT_SAMPLE_COMPACT;
    default: return PFC_FORMAT_UNKNOWN;
    }
}

/* A byte-order mark, or ASCII characters that each come with a zero byte. */
static bool is_utf16(pfc_bytes file)
{
    if (pfc_starts_with(file, PFC_TEXT("\xff\xfe")) || pfc_starts_with(file, PFC_TEXT("\xfe\xff")))
        return true;
    if (file.size < 8) return false;
    size_t zero = file.data[0] ? 1 : 0;
    for (size_t at = 0; at < 8; at++)
        if (at % 2 == zero ? file.data[at] != 0 : file.data[at] < '\t' || file.data[at] > '~')
            return false;
    return true;
}

static bool is_text(pfc_bytes file)
{
    for (size_t at = 0; at < file.size && at < TEXT_WINDOW;) {
        uint32_t code;
        size_t size = pfc_utf8_decode(pfc_bytes_from(file, at), &code);
        /* Names and comments may be in a legacy encoding, but a cut magic number is not text. */
        if (size == 0 ? at == 0 : code < '\t') return false;
        at += size ? size : 1;
    }
    return true;
}

/* name:total:head */
static bool is_sample_header(pfc_bytes line)
{
    for (int field = 0; field < 2; field++) {
        size_t end = line.size;
        while (line.size && pfc_is_digit(line.data[line.size - 1])) line.size--;
        if (line.size == end || line.size < 2 || line.data[line.size - 1] != ':') return false;
        line.size--;
    }
    return true;
}

static bool is_yaml(pfc_bytes line)
{
    return pfc_starts_with(line, PFC_TEXT("---")) || pfc_starts_with(line, PFC_TEXT("%YAML")) ||
           pfc_starts_with(line, PFC_TEXT("HeapProfileRecords:")) ||
           pfc_starts_with(line, PFC_TEXT("DataAccessProfiles:"));
}

/* The marker alone could be part of a name, as MSVC mangles a namespace with an `@` before it. */
static bool holds_capture(pfc_bytes file)
{
    const pfc_bytes marker = PFC_TEXT(PFC_CAPTURE_MARKER);
    for (;;) {
        file = pfc_bytes_from(file, pfc_find(file, marker));
        if (!pfc_consume(&file, marker) || file.size < 2) return false;
        if (pfc_is_digit(file.data[0]) && file.data[1] == ' ') return true;
    }
}

pfc_format pfc_detect_text(pfc_bytes file)
{
    pfc_error ignored = {0};
    pfc_cursor in = pfc_cursor_over(file, NULL, &ignored);
    pfc_bytes first, second = {0};
    uint64_t hash;
    if (!pfc_read_content_line(&in, &first))
        return pfc_lines_end_in_cr(file) ? PFC_FORMAT_UNKNOWN : PFC_FORMAT_EMPTY;
    pfc_read_content_line(&in, &second);
    if (first.data[0] == ':' || pfc_parse_number(second, 0, &hash)) return PFC_FORMAT_INSTR_TEXT;
    if (is_yaml(first)) return PFC_FORMAT_MEMPROF_YAML;
    /* Where lines end in CR alone, the sample reader says so. */
    return is_sample_header(pfc_split(&first, '\r')) ? PFC_FORMAT_SAMPLE_TEXT : PFC_FORMAT_UNKNOWN;
}

pfc_format pfc_detect(pfc_bytes file)
{
    pfc_format format = by_magic(file);
    if (format != PFC_FORMAT_UNKNOWN) return format;
    bool text = is_text(file);
    if (text) format = pfc_detect_text(file);
    /* A log may begin with anything, line noise included. */
    if (holds_capture(format == PFC_FORMAT_UNKNOWN ? file : window(file, CAPTURE_WINDOW)))
        return PFC_FORMAT_CAPTURE;
    if (is_utf16(file)) return PFC_FORMAT_UTF16;
    /* As in LLVM, other text goes to the instrumentation reader, which can say what is wrong. */
    return text && format == PFC_FORMAT_UNKNOWN ? PFC_FORMAT_INSTR_TEXT : format;
}
