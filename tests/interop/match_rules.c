/* The matcher against opt's memprof-use pass. Seeded random calls are written as IR and seeded
 * random records as YAML, and what opt attaches to each call must be what the matcher gives. */
#include "base/print.h"
#include "coding/xorshift.h"
#include "posix/posix.h"
#include "profcodec/match.h"
#include "support/shell.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FUNCTIONS = 400, CALLS = 4, INLINED = 3, DEEPEST = 12, MOST_CONTEXTS = 24 };
enum { FIRST_LINE = 10 };

typedef enum call_kind { CALL_NEW, CALL_MALLOC, CALL_INDIRECT } call_kind;

/* Until it is resolved, a frame's function is a number: that of `fN`. The first few get inlined. */
typedef struct stack {
    pfc_memprof_frame frames[DEEPEST];
    size_t depth;
} stack;

typedef struct call {
    stack place;
    call_kind kind;
} call;

static call calls[FUNCTIONS][CALLS];
static uint32_t state = 1;

static uint32_t below(uint32_t bound)
{
    state = pfc_xorshift32(state);
    return (uint32_t)((uint64_t)state * bound >> 32);
}

static uint64_t guid_of(uint64_t function)
{
    char name[32];
    snprintf(name, sizeof name, "f%" PRIu64, function);
    return pfc_memprof_guid(pfc_bytes_of(name));
}

/* ---- The program ---- */

static call random_call(uint32_t function)
{
    call made = {.place.depth = 1 + below(3), .kind = below(2) ? CALL_NEW : (call_kind)below(3)};
    for (size_t i = 0; i < made.place.depth; i++) {
        pfc_memprof_frame *frame = &made.place.frames[i];
        frame->function = i + 1 < made.place.depth ? below(INLINED) : function;
        frame->line_offset = below(2) + (below(20) ? 0 : 0x10000);
        frame->column = below(3);
    }
    return made;
}

/* Metadata ids: a function's is 10 plus its number, and each call has DEEPEST from here on. */
static uint32_t location_id(uint32_t function, uint32_t index)
{
    return 10 + FUNCTIONS + (function * CALLS + index) * DEEPEST;
}

static void write_function(FILE *out, uint32_t function)
{
    static const char *const callees[] = {"@_Znwm", "@malloc", "%target"};
    fprintf(out, "define void @f%u(ptr %%target) !dbg !%u {\n", function, 10 + function);
    for (uint32_t i = 0; i < CALLS; i++)
        fprintf(out, "  call ptr %s(i64 %u), !dbg !%u\n", callees[calls[function][i].kind],
                function * CALLS + i, location_id(function, i));
    fputs("  ret void\n}\n", out);
    for (uint32_t i = 0; i < CALLS; i++) {
        const stack *place = &calls[function][i].place;
        for (uint32_t at = 0, id = location_id(function, i); at < place->depth; at++, id++) {
            const pfc_memprof_frame *frame = &place->frames[at];
            fprintf(out, "!%u = !DILocation(line: %u, column: %u, scope: !%" PRIu64, id,
                    FIRST_LINE + frame->line_offset, frame->column, 10 + frame->function);
            if (at + 1 < place->depth) fprintf(out, ", inlinedAt: !%u", id + 1);
            fputs(")\n", out);
        }
    }
}

static void write_program(FILE *out)
{
    fputs("target triple = \"x86_64-unknown-linux-gnu\"\n"
          "declare ptr @_Znwm(i64)\n"
          "declare ptr @malloc(i64)\n"
          "!llvm.dbg.cu = !{!0}\n"
          "!llvm.module.flags = !{!2}\n"
          "!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)\n"
          "!1 = !DIFile(filename: \"random.c\", directory: \"\")\n"
          "!2 = !{i32 2, !\"Debug Info Version\", i32 3}\n"
          "!3 = !DISubroutineType(types: !{})\n",
          out);
    for (uint32_t function = 0; function < FUNCTIONS; function++) {
        fprintf(out,
                "!%u = distinct !DISubprogram(name: \"f%u\", file: !1, line: %d, type: !3, "
                "spFlags: DISPFlagDefinition, unit: !0)\n",
                10 + function, function, FIRST_LINE);
        if (function < INLINED) continue;
        for (uint32_t i = 0; i < CALLS; i++) calls[function][i] = random_call(function);
        write_function(out, function);
    }
}

/* ---- The profile ---- */

/* One of the function's calls, perhaps stale or without its leaf, under a few random callers. */
static void write_stack(FILE *out, uint32_t function, uint32_t most_callers)
{
    stack made = calls[function][below(2) ? 0 : below(CALLS)].place;
    size_t first = made.depth > 1 && below(10) == 0;
    if (below(10) == 0) made.frames[below((uint32_t)made.depth)].line_offset ^= 1;
    for (uint32_t left = below(most_callers + 1); left > 0; left--)
        made.frames[made.depth++] = (pfc_memprof_frame){FUNCTIONS, below(3), 1, false};
    for (size_t i = first; i < made.depth; i++)
        fprintf(out,
                "      - { Function: f%" PRIu64
                ", LineOffset: %u, Column: %u, IsInlineFrame: %s }\n",
                made.frames[i].function, made.frames[i].line_offset & (below(4) ? 0xffff : ~0U),
                function % 8 == 0 ? 0 : made.frames[i].column, below(4) ? "false" : "true");
}

static void write_record(FILE *out, uint32_t function)
{
    static const uint32_t densities[] = {0, 4, 5, 40, 200000},
                          lifetimes[] = {999, 1000, 200000, 200000};
    uint32_t callers = 1 + below(6), only_density = below(8);
    fprintf(out, "- GUID: f%u\n  AllocSites:\n", function);
    for (uint32_t left = 1 + below(MOST_CONTEXTS); left > 0; left--) {
        fputs("  - Callstack:\n", out);
        write_stack(out, function, callers);
        uint32_t size = 1 + below(3), lifetime = lifetimes[below(4)];
        fprintf(out,
                "    MemInfoBlock: { AllocCount: 1, TotalSize: %u, TotalLifetime: %u, "
                "TotalLifetimeAccessDensity: %u }\n",
                size, lifetime, densities[only_density == 4 ? only_density : below(5)]);
    }
    fputs("  CallSites:\n", out);
    for (uint32_t left = 1 + below(4); left > 0; left--) {
        fputs("  - Frames:\n", out);
        write_stack(out, function, 1);
        if (below(2)) fprintf(out, "    CalleeGuids: [ f%u ]\n", below(5));
    }
}

TEST write_inputs(void)
{
    FILE *program = fopen("random.ll", "w");
    ASSERT(program);
    write_program(program);
    ASSERT(fclose(program) == 0);
    FILE *profile = fopen("random.yaml", "w");
    ASSERT(profile);
    fputs("---\nHeapProfileRecords:\n", profile);
    for (uint32_t function = INLINED; function < FUNCTIONS; function++)
        if (below(20)) write_record(profile, function);
    ASSERT(fclose(profile) == 0);
    ASSERT_SHELL("llvm-profdata-22 merge random.yaml --memprof-version=4 -o random.profdata");
    PASS();
}

/* ---- Our answers, as attached.awk prints opt's ---- */

static void print_ids(FILE *out, pfc_id_stack ids)
{
    for (size_t i = 0; i < ids.depth; i++) fprintf(out, " %" PRId64, (int64_t)ids.ids[i]);
    fputs("\n", out);
}

static void print_match(FILE *out, uint32_t number, call_kind kind, const pfc_match *match,
                        bool keep_all)
{
    pfc_hint hints[MOST_CONTEXTS];
    size_t count = pfc_match_hints(match, keep_all, hints);
    for (size_t i = 0; i < count; i++) {
        fprintf(out, "%u hint %zu %s", number, i,
                pfc_memprof_class_name(hints[i].allocation_class));
        print_ids(out, hints[i].stack);
    }
    if (count == 0 || hints[0].stack.depth) {
        fprintf(out, "%u callsite", number);
        print_ids(out, match->stack);
    }
    for (size_t i = 0; kind == CALL_INDIRECT && i < match->callee_count; i++)
        fprintf(out, "%u callee %" PRId64 "\n", number, (int64_t)match->callees[i]);
}

static bool print_matches(FILE *out, const pfc_memprof *profile,
                          const pfc_memprof_thresholds *thresholds, bool keep_all)
{
    pfc_arena *arena = pfc_posix_arena_open();
    pfc_error err = {0};
    for (uint32_t function = INLINED; function < FUNCTIONS; function++) {
        pfc_matcher matcher;
        if (pfc_matcher_open(&matcher, profile, guid_of(function), thresholds, arena, &err))
            continue;
        for (uint32_t i = 0; i < CALLS; i++) {
            call each = calls[function][i];
            pfc_match match;
            for (size_t at = 0; at < each.place.depth; at++)
                each.place.frames[at].function = guid_of(each.place.frames[at].function);
            if (pfc_match_call(&matcher, each.place.frames, each.place.depth, each.kind == CALL_NEW,
                               &match))
                print_match(out, function * CALLS + i, each.kind, &match, keep_all);
        }
    }
    pfc_posix_arena_close(arena);
    return err.status == PFC_OK;
}

typedef struct setting {
    const char *flags;
    pfc_memprof_thresholds thresholds;
    bool keep_all;
    const char *sign; /* A line that shows the setting was put to use. */
} setting;

static const setting settings[] = {
    {"", {50000, 200, 1000, false}, false, "hint 3 cold"},
    {"-memprof-keep-all-not-cold-contexts", {50000, 200, 1000, false}, true, "hint 5 notcold"},
    {"-memprof-use-hot-hints -memprof-ave-lifetime-cold-threshold=1 "
     "-memprof-lifetime-access-density-cold-threshold=0.25",
     {250000, 1, 1000, true},
     false,
     "hint 0 hot$"},
};

TEST agrees_with_opt(const setting *with)
{
    pfc_posix_input file;
    pfc_memprof profile;
    pfc_error err = {0};
    ASSERT(pfc_posix_input_open(&file, "random.profdata") == 0);
    ASSERT_EQ(PFC_OK, pfc_memprof_open(&profile, file.bytes, &err));
    FILE *out = fopen("ours", "w");
    ASSERT(out);
    bool is_sound = print_matches(out, &profile, &with->thresholds, with->keep_all);
    ASSERT(fclose(out) == 0 && is_sound);
    pfc_posix_input_close(&file);
    ASSERT_SHELL(
        "opt-22 -passes='memprof-use<profile-filename=random.profdata>' %s -S random.ll |\n"
        "  awk -f $FIXTURES/dumps/attached.awk | sort -u >expected\n"
        "sort -u ours | diff expected - | head -n 20\n"
        "has '%s' expected; has callee expected; has 'hint 0 cold$' expected",
        with->flags, with->sign);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(write_inputs);
    for (size_t i = 0; i < PFC_COUNT(settings); i++) RUN_TEST1(agrees_with_opt, &settings[i]);
    GREATEST_MAIN_END();
}
