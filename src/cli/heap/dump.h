/* Raw MemProf dumps on the command line. */
#ifndef CLI_HEAP_DUMP_H
#define CLI_HEAP_DUMP_H

#include "cli/heap/heap.h"

/* As their namesakes in heap.h, for a loaded input of PFC_FORMAT_MEMPROF_RAW. */
bool cli_dump_load(cli_input *input, const char *binary, pfc_memprof_builder *builder);
void cli_dump_show(const cli_options *common, cli_input *input);
cli_checker cli_dump_check;

#endif
