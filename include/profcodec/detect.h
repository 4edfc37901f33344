/* Telling formats apart by content. */
#ifndef PROFCODEC_DETECT_H
#define PROFCODEC_DETECT_H

#include "profcodec/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum pfc_format {
    PFC_FORMAT_UNKNOWN,
    PFC_FORMAT_EMPTY,   /* No bytes, or only blank lines and comments. */
    PFC_FORMAT_INDEXED, /* .profdata: counters, MemProf or both. */
    PFC_FORMAT_INSTR_RAW,
    PFC_FORMAT_INSTR_TEXT,
    PFC_FORMAT_MEMPROF_RAW,
    PFC_FORMAT_MEMPROF_YAML,
    PFC_FORMAT_SAMPLE_TEXT,
    PFC_FORMAT_SAMPLE_BINARY,
    PFC_FORMAT_SAMPLE_EXTBINARY,
    PFC_FORMAT_CAPTURE, /* A console log with a device's captures in it. */
    PFC_FORMAT_ELF,
    /* Known only so that they can be refused by name. */
    PFC_FORMAT_SAMPLE_COMPACT,
    PFC_FORMAT_SAMPLE_GCC,
    PFC_FORMAT_UTF16
} pfc_format;

/* What marks a capture's lines in a log. A digit, its version, and a space follow. */
#define PFC_CAPTURE_MARKER "@pfc"

/* The format that `file` claims to be. Only its reader can say whether it is sound. A magic number
 * settles it at once; text that is no profile is searched whole for captures. */
pfc_format pfc_detect(pfc_bytes file);

/* Static words for a format, such as "raw instrumentation profile". */
const char *pfc_format_name(pfc_format format);

/* Whether places in this format are best given as lines. */
bool pfc_format_is_text(pfc_format format);

#ifdef __cplusplus
}
#endif
#endif
