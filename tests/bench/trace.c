/* Stands in for `perf record -b -g` and `perf script` where there is no branch-record hardware. It
 * reads QEMU's log of every instruction that a program ran, as trace_of in
 * tests/fixtures/gen/programs.sh makes it, and prints a sample every so many taken branches. */
#include "binary/code.h"
#include "cli/program.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A sample comes SKID instructions late, as on hardware, which takes it past most prologues. */
enum { RING = 32, MAX_DEPTH = 1024, SKID = 2, LONGEST_INSTRUCTION = 15 };

typedef struct tracer {
    pfc_code code;
    uint64_t bias;
    uint64_t ring[RING][2], branches;
    uint64_t returns[MAX_DEPTH];
    size_t depth;
} tracer;

/* Follows one step, and returns whether it was a taken branch. Outside the program only the
 * addresses are known, so any call from there is a single frame. */
static bool follow(tracer *self, uint64_t from, uint64_t to)
{
    pfc_site site = pfc_site_at(&self->code, from - self->bias);
    bool is_outside = site == PFC_EXTERNAL;
    pfc_flow flow = pfc_site_flow(&self->code, site);
    uint64_t next = from + pfc_site_size(&self->code, site);
    bool enters = is_outside && pfc_site_at(&self->code, to - self->bias) != PFC_EXTERNAL;
    if (is_outside ? !enters && to - from <= LONGEST_INSTRUCTION
                   : flow == PFC_FLOW_ON || (to == next && flow != PFC_FLOW_JUMP))
        return false;
    if (flow == PFC_FLOW_RETURN ||
        (enters && self->depth && self->returns[self->depth - 1] == to)) {
        if (self->depth) self->depth--;
    } else if (flow == PFC_FLOW_CALL || enters) {
        if (self->depth == MAX_DEPTH) cli_fail("the stack is too deep");
        self->returns[self->depth++] = next;
    }
    uint64_t *newest = self->ring[self->branches++ % RING];
    newest[0] = from;
    newest[1] = to;
    return true;
}

static void print_sample(const tracer *self, uint64_t address)
{
    printf("\t%16" PRIx64 "\n", address);
    for (size_t i = self->depth; i-- > 0;) printf("\t%16" PRIx64 "\n", self->returns[i]);
    for (uint64_t age = 1; age <= RING && age <= self->branches; age++) {
        const uint64_t *branch = self->ring[(self->branches - age) % RING];
        printf(" 0x%" PRIx64 "/0x%" PRIx64 "/P/-/-/0 ", branch[0], branch[1]);
    }
    puts("");
}

static void print_mapping(tracer *self, const cli_program *program, uint64_t start)
{
    enum { PAGE = 4096 };
    for (uint32_t i = 0; i < program->elf.segment_count; i++) {
        pfc_elf_segment segment = pfc_elf_segment_at(&program->elf, i);
        if (segment.type != PFC_PT_LOAD || !(segment.flags & PFC_PF_X)) continue;
        self->bias = start - segment.address;
        printf("PERF_RECORD_MMAP2 7/7: [%#" PRIx64 "(%#" PRIx64 ") @ %#" PRIx64
               " 08:01 12 0]: r-xp /bin/%s\n",
               start / PAGE * PAGE, (start % PAGE + segment.memory_size + PAGE - 1) / PAGE * PAGE,
               segment.offset / PAGE * PAGE, program->input.path);
        return;
    }
}

int main(int argc, char **argv)
{
    if (argc != 3) cli_fail("usage: trace PROGRAM PERIOD <LOG");
    static tracer self;
    cli_program *program = cli_program_open(argv[1]);
    pfc_error err = {0};
    if (pfc_code_open(&self.code, &program->elf, cli_arena_open(), &err))
        cli_program_check(program, &err);
    uint64_t period = strtoull(argv[2], NULL, 10), last = 0;
    unsigned wait = 0;
    for (char line[256]; fgets(line, sizeof line, stdin);) {
        const char *field = strchr(line, '/');
        if (strncmp(line, "start_code", 10) == 0)
            print_mapping(&self, program, strtoull(line + 10, NULL, 16));
        if (strncmp(line, "Trace", 5) != 0 || !field) continue;
        uint64_t address = strtoull(field + 1, NULL, 16);
        if (last && follow(&self, last, address) && self.branches % period == 0 && !wait)
            wait = SKID + 1;
        if (wait == 1) print_sample(&self, address);
        if (wait) wait--;
        last = address;
    }
    return fflush(stdout) != 0;
}
