#include "base/arithmetic.h"
#include "profile/report/trees.h"

const pfc_metric pfc_counter_metric = {"counts", "count", "counts"};

/* Takes off the `file.c;` or `file.c:` that marks a static function, and returns the file. Names in
 * Objective-C have colons of their own. */
static pfc_bytes take_file(pfc_bytes *name)
{
    size_t end = pfc_find_last_byte(*name, ';');
    if (end == name->size) {
        pfc_bytes head = pfc_bytes_head(*name, pfc_find_byte(*name, '['));
        end = pfc_find_last_byte(head, ':');
        if (end == head.size || pfc_find_byte(head, '.') > end) return PFC_TEXT("");
    }
    if (end + 1 == name->size) return PFC_TEXT("");
    pfc_bytes file = pfc_bytes_head(*name, end);
    *name = pfc_bytes_from(*name, end + 1);
    return file;
}

static bool is_second_round(const pfc_instr_profile *profile, const pfc_instr_record *record)
{
    return profile->flags & PFC_FLAG_IR && record->hash & PFC_HASH_CONTEXT_SENSITIVE;
}

static uint64_t sum_of(const pfc_instr_record *record)
{
    uint64_t sum = 0;
    if (record->counter_count && pfc_instr_counter(record, 0) >= PFC_COUNT_WARM) return 0;
    for (uint32_t i = 0; i < record->counter_count; i++)
        sum = pfc_saturating_add(sum, pfc_instr_counter(record, i));
    return sum;
}

void pfc_tree_add_counters(pfc_call_tree *tree, const pfc_instr_profile *profile)
{
    /* Both rounds count the same work, so the second is used only if it is alone. */
    bool use_second = true;
    for (uint32_t i = 0; i < profile->record_count; i++)
        use_second &= is_second_round(profile, &profile->records[i]);

    for (uint32_t i = 0; i < profile->record_count; i++) {
        const pfc_instr_record *record = &profile->records[i];
        uint64_t sum = sum_of(record);
        if (sum == 0 || is_second_round(profile, record) != use_second) continue;
        pfc_bytes name = record->name, file = take_file(&name);
        uint32_t function = pfc_tree_add_function(tree, record->name_hash, name, file);
        uint32_t place = pfc_tree_add_place(tree, function, PFC_NONE, 0);
        pfc_tree_add_sample(tree, pfc_tree_add_node(tree, PFC_ROOT, place), &sum);
    }
}
