/* Call trees and their writers. */
#include "format/export/export.h"
#include "base/scan.h"
#include "profile/report/trees.h"
#include "support/unit.h"

enum { FUNCTIONS = 3, DEEPEST = 5, STACKS = 4 * 4 * 4 * 4 * 4 };

static uint64_t tree_memory[8192], scratch_memory[8192];
static uint8_t output[1 << 17];

/* `sums` gains each stack's weight, by its functions as digits from 1 in base 4. */
static void grow_random_tree(pfc_call_tree *tree, pfc_arena *arena, uint32_t seed, uint64_t *sums)
{
    pfc_tree_init(tree, &pfc_sample_metric, 1, arena);
    for (uint32_t samples = 1 + random_below(&seed, 60); samples > 0; samples--) {
        uint32_t node = PFC_ROOT, stack = 0;
        for (uint32_t depth = 1 + random_below(&seed, DEEPEST); depth > 0; depth--) {
            uint32_t digit = 1 + random_below(&seed, FUNCTIONS);
            uint8_t name = (uint8_t)('0' + digit);
            uint32_t function =
                pfc_tree_add_function(tree, digit, (pfc_bytes){&name, 1}, TEXT("f.c"));
            node = pfc_tree_add_node(tree, node,
                                     pfc_tree_add_place(tree, function, random_below(&seed, 3), 0));
            stack = 4 * stack + digit;
        }
        uint64_t weight = random_below(&seed, 100);
        pfc_tree_add_sample(tree, node, &weight);
        sums[stack] += weight;
    }
}

TEST folded_lines_are_the_sums_of_equal_stacks_in_order(void)
{
    for (uint32_t seed = 1; seed <= 200; seed++) {
        uint64_t sums[STACKS] = {0}, weight;
        pfc_arena arena = ARENA_IN(tree_memory), scratch = ARENA_IN(scratch_memory);
        pfc_sink out = SINK_IN(output);
        pfc_call_tree tree;
        grow_random_tree(&tree, &arena, seed * 0x9e3779b9, sums);
        ASSERT_STATUS(PFC_OK, tree.status);
        ASSERT_STATUS(PFC_OK, pfc_export_folded(&tree, 0, &scratch, &out));
        pfc_bytes last = {0};
        for (pfc_bytes text = contents_of(&out); text.size;) {
            pfc_bytes line = pfc_split(&text, '\n'), names = pfc_split(&line, ' ');
            uint32_t stack = 0;
            for (size_t at = 0; at < names.size; at += 2) stack = 4 * stack + names.data[at] - '0';
            ASSERT(pfc_parse_number(line, 10, &weight) && weight > 0);
            ASSERT(pfc_bytes_compare(last, names) < 0);
            ASSERT_EQ(sums[stack], weight);
            sums[stack] = 0;
            last = names;
        }
        for (uint32_t stack = 0; stack < STACKS; stack++) ASSERT_EQ(0, sums[stack]);
    }
    PASS();
}

TEST frames_lie_side_by_side_on_their_callers_and_lose_nothing(void)
{
    for (uint32_t seed = 1; seed <= 200; seed++) {
        uint64_t sums[STACKS] = {0}, least = seed, own = 0;
        uint64_t free_from[DEEPEST + 2] = {0}, free_to[DEEPEST + 2] = {UINT64_MAX};
        pfc_arena arena = ARENA_IN(tree_memory);
        pfc_call_tree tree;
        pfc_flame flame;
        grow_random_tree(&tree, &arena, seed * 0x9e3779b9, sums);
        pfc_flame_open(&flame, &tree, (pfc_flame_view){0, PFC_NONE}, &arena);
        pfc_flame_start(&flame, (pfc_flame_limits){least, seed / 2, 3});
        for (pfc_flame_frame frame; pfc_flame_next(&flame, &frame);) {
            ASSERT_EQ(free_from[frame.depth], frame.start);
            ASSERT(frame.start + frame.total <= free_to[frame.depth]);
            ASSERT(frame.folded || frame.depth == 0 || (frame.total >= least && frame.depth <= 3));
            free_from[frame.depth] += frame.total;
            free_from[frame.depth + 1] = frame.start;
            free_to[frame.depth + 1] = frame.start + frame.total - frame.self;
            own += frame.folded ? frame.total : frame.self;
        }
        ASSERT_STATUS(PFC_OK, pfc_flame_status(&flame));
        ASSERT_EQ(tree.totals[0], own);
    }
    PASS();
}

TEST pprof_is_profile_proto(void)
{
    /* clang-format off */
    static const uint8_t expected[] = {
        0x0a, 4, 0x08, 4, 0x10, 5,                       /* sample_type {type, unit} */
        0x12, 8, 0x12, 2, 0xac, 0x02, 0x0a, 2, 2, 1,     /* sample {value: 300, leaf first} */
        0x1a, 8, 0x08, 1, 0x38, 1, 0x40, 1, 0x48, 1,     /* mapping {id, has_*} */
        0x22, 8, 0x08, 1, 0x10, 1, 0x22, 2, 0x08, 1,     /* location {id, mapping, line} */
        0x2a, 6, 0x08, 1, 0x10, 1, 0x18, 1,              /* function {id, name, system_name} */
        0x22, 10, 0x08, 2, 0x10, 1, 0x22, 4, 0x08, 2, 0x10, 12,
        0x2a, 10, 0x08, 2, 0x10, 2, 0x18, 2, 0x20, 3, 0x28, 10, /* and filename, start_line */
        0x32, 0, 0x32, 1, 'f', 0x32, 1, 'g', 0x32, 3, 'g', '.', 'c', /* string_table */
        0x32, 7, 's', 'a', 'm', 'p', 'l', 'e', 's', 0x32, 5, 'c', 'o', 'u', 'n', 't',
        0x70, 4,                                         /* default_sample_type */
    };
    /* clang-format on */
    pfc_arena arena = ARENA_IN(tree_memory), scratch = ARENA_IN(scratch_memory);
    pfc_sink out = SINK_IN(output);
    pfc_call_tree tree;
    pfc_tree_init(&tree, &pfc_sample_metric, 1, &arena);
    uint32_t f = pfc_tree_add_function(&tree, 1, TEXT("f"), TEXT(""));
    uint32_t g = pfc_tree_add_function(&tree, 2, TEXT("g"), TEXT("g.c"));
    uint32_t call = pfc_tree_add_place(&tree, f, 1, 0), leaf = pfc_tree_add_place(&tree, g, 2, 0);
    pfc_tree_function_at(&tree, g)->first_line = 10;
    pfc_tree_place_at(&tree, leaf)->line = 12;
    uint32_t node = pfc_tree_add_node(&tree, pfc_tree_add_node(&tree, PFC_ROOT, call), leaf);
    pfc_tree_add_sample(&tree, node, &(uint64_t){300});
    ASSERT_STATUS(PFC_OK, pfc_export_pprof(&tree, 0, 0, &scratch, &out));
    ASSERT_BYTES(BYTES(expected), contents_of(&out));
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(folded_lines_are_the_sums_of_equal_stacks_in_order);
    RUN_TEST(frames_lie_side_by_side_on_their_callers_and_lose_nothing);
    RUN_TEST(pprof_is_profile_proto);
    GREATEST_MAIN_END();
}
