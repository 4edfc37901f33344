/* For code that exits and leaks, as a tool may: it runs in a child process and a scratch folder,
 * and hands libFuzzer's counters back as it ends. */
#ifndef FUZZ_TOOL_PROCESS_H
#define FUZZ_TOOL_PROCESS_H

#include "profcodec/base.h"

/* After a finding it stays in /dev/shm, with the files that the child was given. */
void open_scratch_folder(void);
/* Returns false if the folder held more than `names`, which ends in NULL. */
bool close_scratch_folder(const char *const *names);

void write_scratch_file(const char *name, pfc_bytes bytes);
/* -1 if there is no such file. */
int64_t scratch_file_size(const char *name);

/* Returns true in the child. */
bool start_child(void);
/* The child's exit status, or -1 if it did not call `exit`. */
int await_child(void);
/* The end of what children have printed since the folder was opened. */
const char *child_messages(void);

#endif
