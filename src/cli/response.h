/* Response files, by which build systems pass long command lines. */
#ifndef CLI_RESPONSE_H
#define CLI_RESPONSE_H

/* Replaces each argument `@FILE` that names a file with the words in it. White space separates
 * them, unless it is quoted or follows a backslash. They may name further response files. */
void cli_expand_response_files(int *argc, char ***argv);

#endif
