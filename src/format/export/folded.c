#include "base/print.h"
#include "format/export/export.h"

/* The names of the stack that the walk has reached, each after a semicolon. */
typedef struct stack_text {
    pfc_arena *arena;
    pfc_array text;
    pfc_array ends; /* Of uint32_t, by depth. */
} stack_text;

static bool append(stack_text *stack, pfc_bytes bytes)
{
    if (bytes.size == 0) return true;
    void *room = pfc_array_extend(&stack->text, stack->arena, bytes.size);
    return room && memcpy(room, bytes.data, bytes.size);
}

static bool append_name(stack_text *stack, pfc_bytes name)
{
    if (!append(stack, PFC_TEXT(";"))) return false;
    for (size_t at; (at = pfc_find_byte(name, ';')) < name.size;
         name = pfc_bytes_from(name, at + 1))
        if (!append(stack, pfc_bytes_head(name, at)) || !append(stack, PFC_TEXT("\\x3b")))
            return false;
    return append(stack, name);
}

static bool enter(stack_text *stack, const pfc_call_tree *tree, const pfc_flame_frame *frame)
{
    stack->ends.count = frame->depth;
    uint32_t *end = pfc_array_extend(&stack->ends, stack->arena, 1);
    if (!end) return false;
    if (frame->depth > 0) {
        stack->text.count = end[-1];
        if (!append_name(stack, pfc_tree_name_of(tree, frame->function))) return false;
    }
    *end = stack->text.count;
    return true;
}

pfc_status pfc_export_folded(const pfc_call_tree *tree, uint32_t metric, pfc_arena *scratch,
                             pfc_sink *out)
{
    pfc_mark mark = pfc_arena_mark(scratch);
    stack_text stack = {scratch, PFC_ARRAY_OF(uint8_t), PFC_ARRAY_OF(uint32_t)};
    pfc_flame flame;
    pfc_flame_open(&flame, tree, (pfc_flame_view){metric, PFC_NONE}, scratch);
    pfc_flame_start(&flame, PFC_FLAME_WHOLE);
    for (pfc_flame_frame frame; out->status == PFC_OK && pfc_flame_next(&flame, &frame);) {
        if (!enter(&stack, tree, &frame)) {
            pfc_sink_fail(out, PFC_NO_SPACE);
        } else if (frame.self) {
            pfc_put(out, PFC_ITEMS(stack.text, uint8_t) + 1, stack.text.count - 1);
            PFC_PUT(out, " ");
            pfc_put_decimal(out, frame.self);
            PFC_PUT(out, "\n");
        }
    }
    if (pfc_flame_status(&flame) != PFC_OK) pfc_sink_fail(out, pfc_flame_status(&flame));
    pfc_arena_rewind(scratch, mark);
    return pfc_sink_flush(out);
}
