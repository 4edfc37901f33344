/* Makes a call tree of any profile, writes it in each format, and reads the totals back. */
#include "format/export/export.h"
#include "harness.h"
#include "profcodec/instr.h"
#include "profile/report/trees.h"

static bool add_heap(pfc_call_tree *tree, pfc_bytes file, pfc_format format)
{
    pfc_error err = {0};
    pfc_memprof profile;
    pfc_memprof_builder heap;
    pfc_memprof_init(&heap, fresh_arena(1));
    if (format == PFC_FORMAT_MEMPROF_YAML
            ? pfc_memprof_load_yaml(&heap, file, fresh_arena(2), &err)
            : pfc_memprof_open(&profile, file, &err) ||
                  pfc_memprof_load(&heap, &profile, fresh_arena(2), &err))
        return false;
    pfc_tree_init(tree, pfc_heap_metrics, PFC_HEAP_METRICS, fresh_arena(0));
    pfc_tree_add_heap(tree, &heap, false, fresh_arena(2));
    pfc_tree_add_heap(tree, &heap, true, fresh_arena(2));
    REQUIRE(tree->status || tree->totals[PFC_HEAP_BYTES] == tree->totals[PFC_HEAP_LIVE_BYTES]);
    return true;
}

static bool add_samples(pfc_call_tree *tree, pfc_bytes file)
{
    pfc_error err = {0};
    pfc_sample_profile profile;
    pfc_sample_init(&profile, fresh_arena(1));
    if (pfc_sample_read(&profile, file, NULL, fresh_arena(2), &err)) return false;
    pfc_tree_init(tree, &pfc_sampled_count_metric, 1, fresh_arena(0));
    pfc_tree_add_samples(tree, &profile, fresh_arena(2));
    return true;
}

static bool add_counters(pfc_call_tree *tree, pfc_bytes file)
{
    pfc_error err = {0};
    pfc_instr_profile profile;
    if (pfc_instr_load(&profile, file, NULL, fresh_arena(1), &err)) return false;
    pfc_tree_init(tree, &pfc_counter_metric, 1, fresh_arena(0));
    pfc_tree_add_counters(tree, &profile);
    return true;
}

/* Empty if there was no room. */
static pfc_bytes written(const pfc_sink *out, pfc_status status)
{
    REQUIRE(status == PFC_OK || status == PFC_NO_SPACE);
    return status == PFC_OK ? contents_of(out) : (pfc_bytes){0};
}

static void check_folded(const pfc_call_tree *tree, uint32_t metric)
{
    pfc_sink out = fresh_sink(0);
    pfc_bytes text = written(&out, pfc_export_folded(tree, metric, fresh_arena(2), &out));
    uint64_t sum = 0, count;
    for (; text.size; sum += count) {
        pfc_bytes line = pfc_split(&text, '\n');
        size_t space = pfc_find_last_byte(line, ' ');
        REQUIRE(space < line.size && pfc_parse_number(pfc_bytes_from(line, space + 1), 10, &count));
    }
    REQUIRE(out.status || sum == tree->totals[metric]);
}

/* Up to the script, every element that opens is closed, and none comes from a name. */
static void check_svg(const pfc_call_tree *tree, pfc_flame_view view)
{
    pfc_sink out = fresh_sink(0);
    uint32_t title = tree->strings.array.count - 1, depth = 0;
    pfc_bytes text = written(&out, pfc_export_svg(tree, view, title, fresh_arena(2), &out));
    if (text.size == 0) return;
    pfc_split(&text, '>');
    for (pfc_split(&text, '<'); !pfc_consume(&text, PFC_TEXT("script>")); pfc_split(&text, '<')) {
        pfc_bytes tag = pfc_split(&text, '>');
        REQUIRE(tag.size && pfc_find_byte(tag, '<') == tag.size);
        depth += tag.data[0] == '/' ? UINT32_MAX : tag.data[tag.size - 1] != '/';
    }
    REQUIRE(depth == 1);
}

/* A field of protobuf. Returns its number, and its bytes if it has a length. */
static uint64_t read_field(pfc_cursor *in, pfc_cursor *body)
{
    uint64_t tag = pfc_read_uleb(in, "tag"), value = pfc_read_uleb(in, "value");
    *body = pfc_cursor_over(pfc_read_bytes(in, tag & 7 ? value : 0, "field"), NULL, in->err);
    REQUIRE(pfc_ok(in));
    return tag >> 3;
}

static void check_pprof(const pfc_call_tree *tree)
{
    enum { PROFILE_SAMPLE = 2, SAMPLE_VALUE = 2 };
    pfc_sink out = fresh_sink(0);
    pfc_error err = {0};
    pfc_bytes file = written(&out, pfc_export_pprof(tree, 0, 0, fresh_arena(2), &out));
    if (file.size == 0) return;
    uint64_t sums[PFC_MOST_METRICS] = {0};
    for (pfc_cursor in = pfc_cursor_over(file, NULL, &err), sample, list; pfc_left(&in);) {
        if (read_field(&in, &sample) != PROFILE_SAMPLE) continue;
        while (pfc_left(&sample)) {
            bool has_values = read_field(&sample, &list) == SAMPLE_VALUE;
            for (uint32_t i = 0; pfc_left(&list); i++) {
                uint64_t number = pfc_read_uleb(&list, "number");
                REQUIRE(has_values ? i < tree->metric_count
                                   : number - 1 < tree->places.array.count);
                if (has_values) sums[i] += number;
            }
        }
    }
    REQUIRE(memcmp(sums, tree->totals, sizeof sums) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pfc_bytes file = {data, size};
    pfc_call_tree tree;
    bool is_heap = add_heap(&tree, file, pfc_detect(file));
    if (!is_heap && !add_counters(&tree, file) && !add_samples(&tree, file)) return 0;
    pfc_tree_name_the_rest(&tree);
    pfc_tree_shorten_names(&tree);
    if (tree.status != PFC_OK) return 0;
    pfc_flame_view view = {0, PFC_NONE};
    if (is_heap) view = (pfc_flame_view){PFC_HEAP_BYTES, PFC_HEAP_COLD_BYTES};
    check_folded(&tree, view.width);
    check_svg(&tree, view);
    check_pprof(&tree);
    return 0;
}
