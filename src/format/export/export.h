/* A call tree in the formats of other tools. Each writer borrows from `scratch`, which is not the
 * tree's arena, and ends with a flush. Its functions all have names. */
#ifndef PFC_FORMAT_EXPORT_EXPORT_H
#define PFC_FORMAT_EXPORT_EXPORT_H

#include "format/export/flame.h"

/* A line for each stack of functions that has any of `metric`, as in `main;parse;lex 42`. A
 * semicolon within a name becomes `\x3b`. */
PFC_MUST_USE pfc_status pfc_export_folded(const pfc_call_tree *tree, uint32_t metric,
                                          pfc_arena *scratch, pfc_sink *out);

/* Whatever the tree, a picture has at most this many frames in this many rows, and shows this many
 * bytes of a name. */
enum { PFC_SVG_MOST_FRAMES = 8000, PFC_SVG_MOST_ROWS = 256, PFC_SVG_LONGEST_NAME = 400 };

/* A flame graph that needs no other file. `title` is one of the tree's strings. */
PFC_MUST_USE pfc_status pfc_export_svg(const pfc_call_tree *tree, pfc_flame_view view,
                                       uint32_t title, pfc_arena *scratch, pfc_sink *out);

/* pprof's profile.proto with every metric, uncompressed. pprof shows `metric` first. `program` is
 * one of the tree's strings. */
PFC_MUST_USE pfc_status pfc_export_pprof(const pfc_call_tree *tree, uint32_t metric,
                                         uint32_t program, pfc_arena *scratch, pfc_sink *out);

#endif
