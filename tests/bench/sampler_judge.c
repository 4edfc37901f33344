/* sampler_judge FIRMWARE.elf CONSOLE.log LISTING <TRACE
 *
 * Holds each repaired stack against the true one, which it keeps by following the calls and returns
 * in QEMU's trace of the same run (-d exec,nochain). What it knows of the code comes from LISTING,
 * the output of llvm-objdump. Prints how many stacks were right, short and wrong. */
#include "binary/repair.h"
#include "posix/posix.h"
#include "profcodec/capture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FLASH = 1 << 20, MAX_DEPTH = 1024 };

typedef enum kind { PLAIN, BRANCH, CALL, RETURN } kind;

static struct {
    uint32_t next, function;
    kind kind;
} listing[FLASH];
static uint32_t main_function, handler;

static uint32_t true_stack[MAX_DEPTH], depth, block;

static void require(bool condition, const char *what)
{
    if (condition) return;
    fprintf(stderr, "sampler_judge: %s\n", what);
    exit(1);
}

static bool is_mnemonic(const char *mnemonic, const char *stem)
{
    static const char conditions[] = " eq ne hs lo mi pl vs vc hi ls ge lt gt le ";
    size_t length = strlen(stem);
    if (strncmp(mnemonic, stem, length) != 0) return false;
    const char *rest = mnemonic + length;
    return strcspn(rest, ".") == 0 ||
           (strcspn(rest, ".") == 2 && strstr(conditions, (char[]){' ', rest[0], rest[1], ' ', 0}));
}

static kind kind_of(const char *mnemonic, const char *operands)
{
    if (is_mnemonic(mnemonic, "bl")) return strstr(operands, "+0x") ? BRANCH : CALL;
    if (is_mnemonic(mnemonic, "blx")) return CALL;
    if (is_mnemonic(mnemonic, "bx") || strstr(operands, "pc}") || !strncmp(operands, "pc,", 3))
        return RETURN;
    bool branches =
        is_mnemonic(mnemonic, "b") || !strncmp(mnemonic, "cb", 2) || !strncmp(mnemonic, "tb", 2);
    return branches ? BRANCH : PLAIN;
}

static void read_listing(const char *path)
{
    FILE *file = fopen(path, "r");
    require(file, path);
    uint32_t function = 0, before = 0;
    for (char line[512], *rest; fgets(line, sizeof line, file);) {
        uint32_t address = (uint32_t)strtoul(line, &rest, 16);
        require(address < FLASH, "the code is too large");
        if (!strncmp(rest, " <", 2)) function = address;
        if (!strcmp(rest, " <main>:\n")) main_function = address;
        if (!strcmp(rest, " <SysTick_Handler>:\n")) handler = address;
        if (rest == line || *rest != ':') continue;
        const char *mnemonic = strtok(rest + 1, " \t\n"), *operands = strtok(NULL, "\n");
        listing[before].next = address;
        listing[address].function = function;
        listing[address].kind = mnemonic && operands ? kind_of(mnemonic, operands) : PLAIN;
        before = address;
    }
    fclose(file);
}

/* The address of the next block that QEMU ran. */
static uint32_t next_block(void)
{
    for (char line[512]; fgets(line, sizeof line, stdin);)
        if (!strncmp(line, "Trace", 5) && strchr(line, '/'))
            return (uint32_t)strtoul(strchr(line, '/') + 1, NULL, 16) % FLASH;
    require(false, "the trace ends before the samples do");
    return 0;
}

/* A block runs up to its first branch, unless QEMU cuts it short. */
static void move_to(uint32_t address)
{
    uint32_t first = block, last = block;
    block = address;
    while (first && listing[last].kind == PLAIN && last < listing[last].next)
        last = listing[last].next;
    if (address >= first && address <= last) return;
    if (listing[last].kind == CALL && address != listing[last].next) {
        require(depth < MAX_DEPTH, "the stack is too deep");
        true_stack[depth++] = last;
    } else if (listing[last].kind == RETURN && depth) {
        /* libgcc's helpers for `switch` return to other places in their callers. */
        uint32_t call = true_stack[depth - 1], function = listing[address].function;
        depth -= address == listing[call].next ||
                 (function == listing[call].function && function != listing[last].function);
    }
}

static void run_to_sample(uint32_t pc)
{
    for (uint32_t address; (address = next_block()) != handler;) move_to(address);
    while (next_block() != pc) continue;
    move_to(pc);
}

typedef enum verdict { RIGHT, SHORT, WRONG } verdict;

static verdict judge(const pfc_repaired_stack *stack)
{
    uint32_t function = listing[block].function, count = 1;
    for (uint32_t at = depth; at > 0 && function != main_function; count++) {
        uint32_t call = true_stack[--at];
        if (count == stack->count) return SHORT;
        if (stack->addresses[count] != listing[call].next) return WRONG;
        function = listing[call].function;
    }
    return count == stack->count ? RIGHT : WRONG;
}

static pfc_bytes contents_of(const char *path)
{
    pfc_posix_input input;
    require(pfc_posix_input_open(&input, path) == 0, path);
    return input.bytes;
}

int main(int argc, char **argv)
{
    static uint8_t memory[64 << 20];
    pfc_arena arena;
    pfc_arena_init(&arena, memory, sizeof memory);
    pfc_error err = {0};
    pfc_elf elf;
    pfc_repairer repairer;
    require(argc == 4 && !pfc_elf_open(&elf, contents_of(argv[1]), &err) &&
                !pfc_repairer_open(&repairer, &elf, &arena, &err),
            "give firmware, its log and its listing");
    read_listing(argv[3]);

    unsigned verdicts[WRONG + 1] = {0};
    pfc_capture capture;
    for (pfc_log log = {.file = contents_of(argv[2])};
         !pfc_log_next(&log, &capture, &arena, &err);) {
        pfc_cursor in = pfc_cursor_over(capture.numbers, "capture", &err);
        pfc_samples samples;
        for (pfc_samples_begin(&samples, &in); pfc_samples_next(&samples, &in);) {
            pfc_repaired_stack stack;
            require(pfc_repair_stack(&repairer, &samples, &stack), "no room");
            run_to_sample((uint32_t)stack.addresses[0]);
            verdicts[judge(&stack)]++;
        }
    }
    require(!err.status, "the log is damaged");
    printf("%u right, %u short, %u wrong\n", verdicts[RIGHT], verdicts[SHORT], verdicts[WRONG]);
    return 0;
}
