#include "format/export/tree.h"

#include "base/print.h"

static uint32_t fail(pfc_call_tree *tree, pfc_status status)
{
    if (tree->status == PFC_OK) tree->status = status;
    return 0;
}

static uint32_t need_id(pfc_call_tree *tree, uint32_t id)
{
    return id == PFC_NONE ? fail(tree, PFC_NO_SPACE) : id;
}

void pfc_tree_init(pfc_call_tree *tree, const pfc_metric *metrics, uint32_t metric_count,
                   pfc_arena *arena)
{
    *tree = (pfc_call_tree){.arena = arena,
                            .metrics = metrics,
                            .metric_count = metric_count,
                            .strings = PFC_STRINGS_OF(pfc_string),
                            .functions = PFC_SET_OF(pfc_tree_function, sizeof(uint64_t)),
                            .places = PFC_SET_OF(pfc_tree_place, offsetof(pfc_tree_place, file)),
                            .nodes = PFC_ARRAY_OF(pfc_tree_node),
                            .samples = PFC_ARRAY_OF(pfc_tree_sample)};
    tree->samples.item_size += metric_count * (uint32_t)sizeof(uint64_t);
    pfc_tree_add_string(tree, PFC_TEXT(""));
    pfc_tree_add_node(tree, PFC_ROOT, PFC_NONE);
}

uint32_t pfc_tree_add_string(pfc_call_tree *tree, pfc_bytes text)
{
    pfc_sink printed = {0};
    pfc_put_printable(&printed, text);
    size_t size = printed.position;
    if (size != text.size) {
        uint8_t *escaped = PFC_NEW_RAW(tree->arena, uint8_t, size);
        if (!escaped) return fail(tree, PFC_NO_SPACE);
        pfc_sink_init(&printed, escaped, size, NULL, NULL);
        pfc_put_printable(&printed, text);
        text = (pfc_bytes){escaped, size};
    }
    return need_id(tree, pfc_string_intern(&tree->strings, tree->arena, text));
}

uint32_t pfc_tree_add_function(pfc_call_tree *tree, uint64_t key, pfc_bytes name, pfc_bytes file)
{
    if (tree->status != PFC_OK) return 0;
    uint32_t id = need_id(tree, pfc_set_intern(&tree->functions, tree->arena, &key));
    if (tree->status != PFC_OK) return 0;
    pfc_tree_function *function = pfc_tree_function_at(tree, id);
    if (name.size && !function->name) function->name = pfc_tree_add_string(tree, name);
    if (file.size && !function->file) function->file = pfc_tree_add_string(tree, file);
    return id;
}

uint32_t pfc_tree_add_place(pfc_call_tree *tree, uint32_t function, uint32_t line_offset,
                            uint32_t column)
{
    const uint32_t key[] = {function, line_offset, column};
    return need_id(tree, pfc_set_intern(&tree->places, tree->arena, key));
}

uint32_t pfc_tree_add_node(pfc_call_tree *tree, uint32_t parent, uint32_t place)
{
    pfc_tree_node *node = pfc_array_push(&tree->nodes, tree->arena);
    if (!node) return fail(tree, PFC_NO_SPACE);
    *node = (pfc_tree_node){parent, place};
    return tree->nodes.count - 1;
}

void pfc_tree_add_sample(pfc_call_tree *tree, uint32_t node, const uint64_t *values)
{
    pfc_tree_sample *sample = pfc_array_push(&tree->samples, tree->arena);
    if (!sample) {
        fail(tree, PFC_NO_SPACE);
        return;
    }
    sample->node = node;
    for (uint32_t metric = 0; metric < tree->metric_count; metric++) {
        if (values[metric] > INT64_MAX - tree->totals[metric]) fail(tree, PFC_LIMIT);
        tree->totals[metric] += sample->values[metric] = values[metric];
    }
}

uint32_t pfc_tree_name_the_rest(pfc_call_tree *tree)
{
    uint32_t count = 0;
    for (uint32_t id = 0; id < tree->functions.array.count; id++) {
        pfc_tree_function *function = pfc_tree_function_at(tree, id);
        if (function->name) continue;
        uint8_t text[sizeof "0x0123456789abcdef"];
        pfc_sink name = {.buffer = text, .capacity = sizeof text};
        PFC_PUT(&name, "0x");
        pfc_put_hex(&name, function->key, 16);
        function->name = pfc_tree_add_string(tree, (pfc_bytes){text, name.used});
        count++;
    }
    return count;
}
