#ifndef CLI_GEN_GAPS_H
#define CLI_GEN_GAPS_H

#include "profcodec/gen.h"

/* Warns of what a generated profile lacks. The others are the paths of its two sources. */
void cli_tell_of_gaps(const pfc_gen_report *report, const char *samples, const char *program);

#endif
