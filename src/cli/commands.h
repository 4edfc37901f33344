/* Each command takes its own name as `argv[0]` and returns the exit status. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

int cli_merge(int argc, char **argv);
int cli_show(int argc, char **argv);
int cli_overlap(int argc, char **argv);
int cli_check(int argc, char **argv);
int cli_gen(int argc, char **argv);
int cli_match(int argc, char **argv);
int cli_report(int argc, char **argv);

#endif
