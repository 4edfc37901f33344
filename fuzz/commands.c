/* The tool itself. An input is a file, then optionally "<next>" and a second one, then optionally
 * an ELF file. Its hash picks one of the command lines that suit the first file. A command must end
 * with status 0 or 1, say why it failed, and leave either a sound output or none. */
#include "cli/commands.h"
#include "base/strings.h"
#include "cli/response.h"
#include "harness.h"
#include "profcodec/detect.h"
#include "tool/process.h"

#include <string.h>

#define REQUIRE_OF_CHILD(condition) REQUIRE((condition) || fputs(child_messages(), stderr) == EOF)

enum { COUNTERS = 1, HEAP = 2, SAMPLES = 4, TRACE = 8, PROFILES = COUNTERS | HEAP | SAMPLES };

static const struct command {
    unsigned kinds;
    int (*run)(int argc, char **argv);
    /* `names` is the second file, made unable to name a flag, a folder or a list. */
    const char *words;
} commands[] = {
    {PROFILES, cli_merge, "a b -j 2 -o out"},
    {PROFILES, cli_merge, "a b --text --failure-mode=all -o out"},
    {PROFILES, cli_merge, "a --weighted-input=3,b --llvm=16 -o out"},
    {PROFILES, cli_merge, "a -f names -o out"},
    {PROFILES, cli_merge, "a @names -o out"},
    {PROFILES, cli_merge, "a -r b --no-function=^main -o out"},
    {PROFILES, cli_show, "a --all-functions --counts --detailed-summary --topn=3 -o out"},
    {PROFILES, cli_check, "a b"},
    {PROFILES, cli_check, "a --json"},
    {PROFILES, cli_report, "a --format=table -o out"},
    {PROFILES, cli_report, "a --format=svg -o out"},
    {PROFILES, cli_report, "a --format=pprof -o out"},
    {COUNTERS | SAMPLES, cli_overlap, "a b --function=a -o out"},
    {COUNTERS, cli_merge, "a b a --sparse --keep-vtable-symbols --llvm=23 -o out"},
    {COUNTERS, cli_merge, "a b --temporal-profile-trace-reservoir-size=1 -o out"},
    {COUNTERS, cli_show, "a --all-functions --ic-targets --memop-sizes --show-vtables -o out"},
    {COUNTERS, cli_show, "a --showcs --binary-ids --temporal-profile-traces --covered -o out"},
    {COUNTERS, cli_show, "a --text --all-functions --value-cutoff=2 -o out"},
    {HEAP, cli_merge, "a b --memprof-version=2 --memprof-full-schema -o out"},
    {HEAP, cli_merge,
     "a b --memprof-version=4 --memprof-random-hotness "
     "--memprof-random-hotness-seed=1 -o out"},
    {HEAP, cli_show, "a --memory -o out"},
    {HEAP, cli_report, "a --memory --weight=cold --format=folded -o out"},
    {HEAP, cli_match, "a --print-match-info"},
    {SAMPLES, cli_merge, "a b --use-md5 --compress-all-sections --split-layout -o out"},
    {SAMPLES, cli_merge, "a --binary --convert-sample-profile-layout=flat -o out"},
    {SAMPLES, cli_merge, "a --convert-sample-profile-layout=nest --prof-sym-list=b -o out"},
    {SAMPLES, cli_merge, "a b --sample-merge-cold-context --sample-trim-cold-context -o out"},
    {SAMPLES, cli_merge, "a --output-size-limit=1500 -o out"},
    {SAMPLES, cli_show, "a --sample --show-format=json -o out"},
    {SAMPLES, cli_show, "a --sample --hot-func-list --show-prof-sym-list -o out"},
    {SAMPLES, cli_show, "a --sample --show-sec-info-only -o out"},
    {SAMPLES, cli_show, "a --sample --function=main -o out"},
    {SAMPLES, cli_overlap, "a b --sample --similarity-cutoff=1000000 -o out"},
    {TRACE, cli_gen, "--binary elf --ps a --populate-profile-symbol-list -o out"},
    {TRACE, cli_gen, "--binary elf --ps a --gen-cs-nested-profile --format=text -o out"},
    {TRACE, cli_gen, "--binary elf --ps a --csprof-merge-cold-context --trim-cold-profile -o out"},
    {TRACE, cli_gen, "--binary elf --up a --memory-limit=6M -o out"},
};

static unsigned kinds_of(pfc_format format, bool has_program)
{
    switch (format) {
    case PFC_FORMAT_INDEXED: return COUNTERS | HEAP;
    case PFC_FORMAT_INSTR_RAW:
    case PFC_FORMAT_INSTR_TEXT: return COUNTERS;
    case PFC_FORMAT_MEMPROF_RAW:
    case PFC_FORMAT_MEMPROF_YAML: return HEAP;
    case PFC_FORMAT_SAMPLE_TEXT:
    case PFC_FORMAT_SAMPLE_BINARY:
    case PFC_FORMAT_SAMPLE_EXTBINARY: return SAMPLES;
    case PFC_FORMAT_CAPTURE: return PROFILES;
    default: return has_program ? TRACE : PROFILES;
    }
}

static const struct command *choose(unsigned kinds, uint64_t hash)
{
    size_t suitable[PFC_COUNT(commands)], count = 0;
    for (size_t i = 0; i < PFC_COUNT(commands); i++)
        if (commands[i].kinds & kinds) suitable[count++] = i;
    return &commands[suitable[hash % count]];
}

/* In the child, which never returns. */
static void run(const struct command *command, bool has_program)
{
    char line[256], *words[16], **argv = words;
    int argc = 0;
    snprintf(line, sizeof line, "profcodec %s %s", command->words,
             has_program && command->run != cli_gen ? "--binary-file elf" : "");
    fprintf(stderr, "%s\n", line);
    for (char *word = strtok(line, " "); (words[argc] = word); word = strtok(NULL, " ")) argc++;
    cli_expand_response_files(&argc, &argv);
    exit(command->run(argc, argv));
}

static int status_of(const struct command *command, bool has_program)
{
    if (start_child()) run(command, has_program);
    return await_child();
}

static void require_failure(const struct command *command, int status)
{
    const char *messages = child_messages();
    bool gives_verdicts = command->run == cli_check || command->run == cli_match;
    REQUIRE_OF_CHILD(status == 1 && scratch_file_size("out") < 0);
    REQUIRE_OF_CHILD(gives_verdicts ? strchr(messages, '\n')[1] != '\0'
                                    : strstr(messages, "error: ") != NULL);
    REQUIRE_OF_CHILD(!strstr(messages, "\nerror: unknown flag"));
}

static void require_output(const struct command *command)
{
    static const struct command check = {PROFILES, cli_check, "out"};
    int64_t size = scratch_file_size("out");
    if (strstr(command->words, "-o out")) REQUIRE_OF_CHILD(size >= 0);
    if (command->run == cli_gen || (command->run == cli_merge && size > 0))
        REQUIRE_OF_CHILD(status_of(&check, false) == 0);
}

static void write_files(pfc_bytes first, pfc_bytes second, pfc_bytes program)
{
    pfc_sink names = fresh_sink(0);
    for (size_t i = 0; i < second.size; i++)
        pfc_put(&names, strchr("/.-@", second.data[i]) ? (const uint8_t *)"_" : second.data + i, 1);
    write_scratch_file("a", first);
    write_scratch_file("b", second);
    write_scratch_file("names", contents_of(&names));
    write_scratch_file("elf", program);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const pfc_bytes input = {data, size}, next = PFC_TEXT("<next>");
    pfc_bytes files = pfc_bytes_head(input, pfc_find(input, PFC_TEXT("\177ELF")));
    pfc_bytes program = pfc_bytes_from(input, files.size);
    pfc_bytes first = pfc_bytes_head(files, pfc_find(files, next));
    open_scratch_folder();
    write_files(first,
                first.size < files.size ? pfc_bytes_from(files, first.size + next.size) : first,
                program);

    const struct command *command =
        choose(kinds_of(pfc_detect(first), program.size), pfc_hash_bytes(input));
    int status = status_of(command, program.size);
    if (status)
        require_failure(command, status);
    else
        require_output(command);
    REQUIRE(close_scratch_folder((const char *[]){"a", "b", "names", "elf", "out", NULL}));
    return 0;
}
