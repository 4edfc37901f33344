#include "format/memprof/model.h"
#include "profile/report/trees.h"

const pfc_metric pfc_heap_metrics[PFC_HEAP_METRICS] = {
    [PFC_HEAP_BLOCKS] = {"alloc_objects", "count", "blocks allocated"},
    [PFC_HEAP_BYTES] = {"alloc_space", "bytes", "bytes allocated"},
    [PFC_HEAP_COLD_BYTES] = {"cold_space", "bytes", "cold bytes"},
    [PFC_HEAP_LIVE_BLOCKS] = {"inuse_objects", "count", "blocks still live"},
    [PFC_HEAP_LIVE_BYTES] = {"inuse_space", "bytes", "bytes still live"},
};

typedef struct converter {
    pfc_call_tree *tree;
    const pfc_memprof_builder *heap;
    bool is_live;
    uint32_t *place_of; /* By frame: its place + 1, or 0. */
    /* By path. `first_site_of` links to the first allocation site there, whose record owns it. */
    uint32_t *first_site_of, *node_of;
    uint32_t *sites_seen; /* By the id of such a site: how many of its owner's have come. */
} converter;

/* Marks the paths that allocations use, as opposed to call sites, with a node that is not the root.
 * A site without a stack belongs to no place, and gets one of its own later. */
static void mark_used_paths(const converter *self)
{
    const pfc_memprof_builder *heap = self->heap;
    for (uint32_t link = 1; link <= heap->sites.count; link++) {
        const pfc_built_site *site = pfc_builder_follow(heap, link);
        if (site->kind != PFC_ALLOCATION || site->stack == PFC_ROOT) continue;
        if (!self->first_site_of[site->stack]) self->first_site_of[site->stack] = link;
        self->node_of[site->stack] = PFC_NONE;
    }
    for (uint32_t id = heap->stacks.array.count; id != PFC_ROOT; id--)
        if (self->node_of[id]) self->node_of[pfc_path_at(&heap->stacks, id)->parent] = PFC_NONE;
    self->node_of[PFC_ROOT] = PFC_ROOT;
}

static uint32_t add_place(pfc_call_tree *tree, pfc_memprof_frame frame)
{
    uint32_t function = pfc_tree_add_function(tree, frame.function, PFC_TEXT(""), PFC_TEXT(""));
    return pfc_tree_add_place(tree, function, frame.line_offset, frame.column);
}

static void add_nodes(const converter *self)
{
    const pfc_memprof_builder *heap = self->heap;
    for (uint32_t id = 1; id <= heap->stacks.array.count; id++) {
        if (!self->node_of[id]) continue;
        const pfc_path *path = pfc_path_at(&heap->stacks, id);
        uint32_t *place = &self->place_of[path->label];
        if (!*place)
            *place =
                1 + add_place(self->tree,
                              pfc_memprof_decode_frame(pfc_builder_frame_at(heap, path->label)));
        self->node_of[id] = pfc_tree_add_node(self->tree, self->node_of[path->parent], *place - 1);
    }
}

/* A record has a context once for each frame of its function among those inlined at the leaf. */
static uint32_t count_copies(const pfc_memprof_builder *heap, const pfc_built_site *site)
{
    enum { DEEPEST_INLINING = 1024 };
    uint64_t function = pfc_builder_record_at(heap, site->record)->function;
    uint32_t copies = 0;
    for (uint32_t id = site->stack, depth = 0; id != PFC_ROOT && depth <= DEEPEST_INLINING;
         depth++) {
        const pfc_path *path = pfc_path_at(&heap->stacks, id);
        pfc_memprof_frame frame = pfc_memprof_decode_frame(pfc_builder_frame_at(heap, path->label));
        copies += frame.function == function;
        id = frame.is_inline ? path->parent : PFC_ROOT;
    }
    return copies ? copies : 1;
}

static bool is_copy(const converter *self, const pfc_built_site *site)
{
    uint32_t first = self->first_site_of[site->stack];
    if (pfc_builder_follow(self->heap, first)->record != site->record) return true;
    uint32_t seen = self->sites_seen[first - 1]++;
    return seen && seen % count_copies(self->heap, site);
}

static void add_context(const converter *self, const pfc_built_site *site)
{
    const pfc_memprof_builder *heap = self->heap;
    uint32_t node = self->node_of[site->stack];
    if (node == PFC_ROOT) {
        pfc_memprof_frame frame = {pfc_builder_record_at(heap, site->record)->function, PFC_NONE, 0,
                                   0};
        node = pfc_tree_add_node(self->tree, PFC_ROOT, add_place(self->tree, frame));
    } else if (is_copy(self, site)) {
        return;
    }
    uint64_t values[PFC_HEAP_METRICS] = {0};
    pfc_memprof_info info;
    pfc_builder_get_info(heap, site, &info);
    uint64_t blocks = info.values[PFC_MEMPROF_ALLOC_COUNT],
             bytes = info.values[PFC_MEMPROF_TOTAL_SIZE];
    bool is_cold = pfc_memprof_classify(&info, &pfc_memprof_default_thresholds) == PFC_MEMPROF_COLD;
    values[self->is_live ? PFC_HEAP_LIVE_BLOCKS : PFC_HEAP_BLOCKS] = blocks;
    values[self->is_live ? PFC_HEAP_LIVE_BYTES : PFC_HEAP_BYTES] = bytes;
    if (!self->is_live && is_cold) values[PFC_HEAP_COLD_BYTES] = bytes;
    pfc_tree_add_sample(self->tree, node, values);
}

void pfc_tree_add_heap(pfc_call_tree *tree, const pfc_memprof_builder *heap, bool is_live,
                       pfc_arena *scratch)
{
    pfc_mark mark = pfc_arena_mark(scratch);
    size_t paths = (size_t)heap->stacks.array.count + 1;
    converter self = {tree,
                      heap,
                      is_live,
                      PFC_NEW(scratch, uint32_t, heap->frames.array.count),
                      PFC_NEW(scratch, uint32_t, paths),
                      PFC_NEW(scratch, uint32_t, paths),
                      PFC_NEW(scratch, uint32_t, heap->sites.count)};
    if (pfc_tree_need(tree, self.place_of && self.first_site_of && self.node_of &&
                                self.sites_seen &&
                                pfc_array_reserve(&tree->nodes, tree->arena, paths))) {
        mark_used_paths(&self);
        add_nodes(&self);
        for (uint32_t link = 1; link <= heap->sites.count; link++)
            if (pfc_builder_follow(heap, link)->kind == PFC_ALLOCATION)
                add_context(&self, pfc_builder_follow(heap, link));
    }
    pfc_arena_rewind(scratch, mark);
}
