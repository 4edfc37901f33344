#include "profcodec/match.h"
#include "base/bytes.h"
#include "profcodec/memprof_build.h"
#include "support/unit.h"

/* The GUIDs of `_Z3foov` and `main`, and the ids that opt gives two of their frames. */
#define FOO UINT64_C(0x7f8d88fcc70a347b)
#define MAIN UINT64_C(0xdb956436e78dd5fa)
#define FOO_1_10 UINT64_C(2732490490862098848)
#define MAIN_4_13 UINT64_C(6792096022461663180)

static const pfc_memprof_frame first[] = {{FOO, 1, 10, true}, {MAIN, 4, 13, false}};
static const pfc_memprof_frame second[] = {{FOO, 1, 10, true}, {MAIN, 6, 13, false}};
static const pfc_memprof_frame third[] = {{FOO, 2, 10, true}, {MAIN, 4, 13, false}};

static uint64_t memory[600];
static uint8_t file[1536];
static pfc_memprof profile;

TEST ids_are_those_of_llvm(void)
{
    static pfc_memprof_frame deep[100] = {{FOO, 1, 10, false}};
    for (uint32_t i = 1; i < PFC_COUNT(deep); i++)
        deep[i] = (pfc_memprof_frame){MAIN, i - 1, 1, false};
    ASSERT_EQ(FOO_1_10, pfc_stack_id(&first[0]));
    ASSERT_EQ(FOO_1_10, pfc_stack_id(&deep[0]));
    ASSERT_EQ(MAIN_4_13, pfc_stack_id(&first[1]));
    ASSERT_EQ(UINT64_C(1093248920606587996), pfc_full_stack_id(second, 2));
    ASSERT_EQ(UINT64_C(15699917444891346123), pfc_full_stack_id(deep, 100));
    PASS();
}

/* `foo` allocates cold under `first` and not under `second`; `main` has calls without a callee. */
TEST make_profile(void)
{
    pfc_arena arena = ARENA_IN(memory);
    pfc_sink out = SINK_IN(file);
    pfc_memprof_builder builder;
    pfc_memprof_info info = {PFC_MEMPROF_DEFAULT_SCHEMA, {[PFC_MEMPROF_ALLOC_COUNT] = 1}};
    pfc_error err = {0};
    pfc_memprof_init(&builder, &arena);
    ASSERT_STATUS(PFC_OK, pfc_memprof_add_allocation(&builder, FOO, second, 2, &info));
    info.values[PFC_MEMPROF_TOTAL_LIFETIME] = 200000;
    ASSERT_STATUS(PFC_OK, pfc_memprof_add_allocation(&builder, FOO, first, 2, &info));
    ASSERT_STATUS(PFC_OK, pfc_memprof_add_call(&builder, MAIN, first, 2, NULL, 0));
    ASSERT_STATUS(PFC_OK, pfc_memprof_add_call(&builder, MAIN, third, 2, NULL, 0));
    ASSERT_STATUS(PFC_OK, pfc_memprof_write(&builder, &pfc_memprof_v3, builder.schema, &out));
    ASSERT_STATUS(PFC_OK, pfc_memprof_open(&profile, contents_of(&out), &err));
    PASS();
}

static pfc_status open_matcher(pfc_matcher *matcher, uint64_t function, size_t arena_size)
{
    pfc_arena arena = arena_over(memory, arena_size);
    pfc_error err = {0};
    return pfc_matcher_open(matcher, &profile, function, &pfc_memprof_default_thresholds, &arena,
                            &err);
}

TEST equal_slices_count_once_and_are_no_copies(void)
{
    pfc_matcher matcher;
    pfc_match whole, other, tail;
    ASSERT_STATUS(PFC_OK, open_matcher(&matcher, MAIN, sizeof memory));
    ASSERT_EQ(3, matcher.slice_count);
    ASSERT(pfc_match_call(&matcher, first, 2, false, &whole));
    ASSERT(pfc_match_call(&matcher, third, 2, false, &other));
    ASSERT(pfc_match_call(&matcher, &first[1], 1, false, &tail));
    ASSERT_EQ(1, tail.slice_count);
    ASSERT(tail.stack.ids == whole.stack.ids + 1 || tail.stack.ids == other.stack.ids + 1);
    ASSERT(tail.callee_count > 0 && tail.callees[0] == FOO);
    ASSERT(!pfc_match_call(&matcher, second, 2, false, &whole));
    PASS();
}

TEST inlining_narrows_an_allocation_to_one_class(void)
{
    pfc_matcher matcher;
    pfc_match match;
    pfc_hint hints[2];
    ASSERT_STATUS(PFC_OK, open_matcher(&matcher, FOO, sizeof memory));
    ASSERT(pfc_match_call(&matcher, first, 1, true, &match));
    ASSERT_EQ(2, pfc_match_hints(&match, false, hints));
    const pfc_hint *cold = &hints[hints[1].allocation_class == PFC_MEMPROF_COLD];
    ASSERT(cold->allocation_class == PFC_MEMPROF_COLD && cold->stack.depth == 2);
    ASSERT(cold->stack.ids[0] == FOO_1_10 && cold->stack.ids[1] == MAIN_4_13);

    ASSERT(pfc_match_call(&matcher, first, 2, true, &match));
    ASSERT_EQ(1, pfc_match_hints(&match, false, hints));
    ASSERT(hints[0].allocation_class == PFC_MEMPROF_COLD && hints[0].stack.depth == 0);
    ASSERT(!pfc_match_call(&matcher, first, 1, false, &match));
    PASS();
}

TEST a_small_arena_and_a_missing_function_are_statuses(void)
{
    pfc_matcher matcher;
    size_t size = 0;
    pfc_status status;
    while ((status = open_matcher(&matcher, MAIN, size)) == PFC_NO_SPACE) size += 8;
    ASSERT(status == PFC_OK && size > 0 && matcher.slice_count == 3);
    ASSERT_STATUS(PFC_NOT_FOUND, open_matcher(&matcher, 1, sizeof memory));
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(ids_are_those_of_llvm);
    RUN_TEST(make_profile);
    RUN_TEST(equal_slices_count_once_and_are_no_copies);
    RUN_TEST(inlining_narrows_an_allocation_to_one_class);
    RUN_TEST(a_small_arena_and_a_missing_function_are_statuses);
    GREATEST_MAIN_END();
}
