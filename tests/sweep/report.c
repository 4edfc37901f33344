/* Call trees: each way into one, and each way out. */
#include "format/export/export.h"
#include "profcodec/instr.h"
#include "profile/report/trees.h"
#include "support/sweep.h"

/* The readers have sweeps of their own, so each job loads its profile here. */
static pfc_bytes subject;

static pfc_arena *spare_arena(int index)
{
    static uint64_t memory[2][1 << 14];
    static pfc_arena arenas[2];
    if (!arenas[index].block) arenas[index] = ARENA_IN(memory[index]);
    pfc_arena_rewind(&arenas[index], (pfc_mark){arenas[index].block, 0});
    return &arenas[index];
}

static pfc_status export_all(pfc_call_tree *tree, const sweep_run *run)
{
    pfc_tree_name_the_rest(tree);
    pfc_tree_shorten_names(tree);
    pfc_status status = run->err->status ? run->err->status : tree->status;
    if (!status) status = pfc_export_pprof(tree, 0, 0, run->scratch, run->out);
    if (!status) status = pfc_export_folded(tree, 0, run->scratch, run->out);
    return status ? status
                  : pfc_export_svg(tree, (pfc_flame_view){0, PFC_NONE}, 0, run->scratch, run->out);
}

static pfc_status heap(const sweep_run *run)
{
    pfc_call_tree tree;
    pfc_memprof_builder builder;
    pfc_memprof_init(&builder, spare_arena(0));
    if (pfc_memprof_load_yaml(&builder, subject, spare_arena(1), run->err)) return run->err->status;
    pfc_tree_init(&tree, pfc_heap_metrics, PFC_HEAP_METRICS, run->arena);
    pfc_tree_add_heap(&tree, &builder, false, run->scratch);
    return export_all(&tree, run);
}

static pfc_status samples(const sweep_run *run)
{
    pfc_call_tree tree;
    pfc_sample_profile profile;
    pfc_sample_init(&profile, spare_arena(0));
    if (pfc_sample_read(&profile, subject, NULL, spare_arena(1), run->err)) return run->err->status;
    pfc_tree_init(&tree, &pfc_sampled_count_metric, 1, run->arena);
    pfc_tree_add_samples(&tree, &profile, run->scratch);
    return export_all(&tree, run);
}

static pfc_status counters(const sweep_run *run)
{
    pfc_call_tree tree;
    pfc_instr_profile profile;
    if (pfc_instr_load(&profile, subject, NULL, spare_arena(0), run->err)) return run->err->status;
    pfc_tree_init(&tree, &pfc_counter_metric, 1, run->arena);
    pfc_tree_add_counters(&tree, &profile);
    return export_all(&tree, run);
}

/* One stack of addresses, one of them unknown, and a function that has only a hash and a file. */
static pfc_status program(const sweep_run *run)
{
    pfc_call_tree tree;
    pfc_elf elf;
    pfc_elf_symbol code;
    pfc_tree_program parts = {&elf, NULL};
    if (pfc_elf_open(&elf, subject, run->err) ||
        pfc_symbolizer_open(&parts.symbolizer, subject, run->arena, run->err))
        return run->err->status;
    pfc_elf_find_symbol(&elf, TEXT("measure"), &code);
    pfc_tree_init(&tree, &pfc_sample_metric, 1, run->arena);
    const uint64_t stack[] = {2, code.address + code.size / 2, 0x70000000};
    pfc_tree_add_stacks(&tree, stack, PFC_COUNT(stack), &parts, run->scratch, run->err);
    uint32_t function =
        pfc_tree_add_function(&tree, pfc_memprof_guid(code.name), TEXT(""), TEXT("shapes.cpp"));
    uint32_t place = pfc_tree_add_place(&tree, function, 1000, 0);
    pfc_tree_add_sample(&tree, pfc_tree_add_node(&tree, PFC_ROOT, place), &(uint64_t){1});
    pfc_tree_locate(&tree, parts.symbolizer, run->scratch, run->err);
    pfc_tree_name_from_symbols(&tree, &elf);
    return export_all(&tree, run);
}

static bool sweep_over(sweep_job *job, const char *path)
{
    subject = sweep_read(path);
    return sweep(job, (pfc_bytes){0}, SWEEP_STRICT);
}

TEST from_profiles(void)
{
    ASSERT(sweep_over(heap, "report/heap.yaml"));
    ASSERT(sweep_over(samples, "report/names"));
    ASSERT(sweep_over(counters, "report/counters"));
    PASS();
}

TEST from_a_program(void)
{
    ASSERT(sweep_over(program, "dwarf/gcc-5"));
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(from_profiles);
    RUN_TEST(from_a_program);
    GREATEST_MAIN_END();
}
