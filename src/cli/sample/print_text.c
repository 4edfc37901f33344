#include "base/arithmetic.h"
#include "cli/sample/print.h"
#include "format/sample/text.h"

#define NO_LINES "No samples collected in the function's body\n"
#define NO_INLINEES "No inlined callsites in this function\n"

enum { STEP = 2 };

static void start_line(pfc_sink *out, size_t indent, pfc_sample_site site)
{
    pfc_put_spaces(out, indent + STEP);
    pfc_sample_put_site(out, site);
    PFC_PUT(out, ": ");
}

static void put_vtables(pfc_sink *out, const pfc_sample_order *order, size_t indent,
                        const pfc_sample_line *line)
{
    if (line->vtables.count == 0) return;
    start_line(out, indent, line->site);
    PFC_PUT(out, "vtables:");
    pfc_sample_put_run(out, order, line->vtables);
    PFC_PUT(out, " \n");
}

static void put_lines(pfc_sink *out, const pfc_sample_order *order, const pfc_sample_body *body,
                      size_t indent)
{
    uint32_t at = 0;
    PFC_PUT(out, "Samples collected in the function's body {\n");
    for (pfc_sample_line line; next_line(body, &at, &line);) {
        if (line.samples.count == 0) continue;
        start_line(out, indent, line.site);
        pfc_put_decimal(out, line.samples.records->count);
        if (line.calls.count) {
            PFC_PUT(out, ", calls:");
            pfc_sample_put_run(out, order, line.calls);
        }
        PFC_PUT(out, "\n");
        put_vtables(out, order, indent, &line);
    }
    pfc_put_spaces(out, indent);
    PFC_PUT(out, "}\n");
}

/* A frame of each at a time, so that their waits overlap. */
void cli_fetch_sample_keys(const pfc_sample_profile *profile, const uint32_t *functions,
                           uint32_t count, uint32_t at)
{
    enum { BATCH = 16 };
    if (at % BATCH != 0) return;
    uint32_t ids[BATCH], left = (uint32_t)pfc_min(count - at, BATCH);
    for (uint32_t i = 0; i < left; i++) ids[i] = functions[at + i];
    while (left) {
        uint32_t kept = 0;
        for (uint32_t i = 0; i < left; i++) {
            const pfc_sample_node *node = node_at(profile, ids[i]);
            PFC_PREFETCH(node_at(profile, node->parent));
            fetch_name(profile, node->name, true);
            ids[kept] = node->parent;
            kept += node->parent != PFC_SAMPLE_ROOT;
        }
        left = kept;
    }
}

static void put_body(pfc_sink *out, const pfc_sample_order *order, uint32_t node, size_t indent)
{
    const pfc_sample_body *body = body_at(order->profile, node);
    fetch_next_names(order->profile, node);
    uint32_t lines = pfc_sample_count_lines(body);
    PFC_PUT(out, ": ");
    if (body->checksum) {
        PFC_PUT(out, "CFG checksum ");
        pfc_put_decimal(out, body->checksum);
        PFC_PUT(out, "\n");
    }
    pfc_put_decimal(out, body->total);
    PFC_PUT(out, ", ");
    pfc_put_decimal(out, body->head);
    PFC_PUT(out, ", ");
    pfc_put_decimal(out, lines);
    PFC_PUT(out, " sampled lines\n");
    pfc_put_spaces(out, indent);
    if (lines)
        put_lines(out, order, body, indent);
    else
        PFC_PUT(out, NO_LINES);
    pfc_put_spaces(out, indent);
    if (order->links.first_inlinee[node])
        PFC_PUT(out, "Samples collected in inlined callsites {\n");
    else
        PFC_PUT(out, NO_INLINEES);
}

void cli_put_sample_function(pfc_sink *out, const pfc_sample_order *order, uint32_t top)
{
    PFC_PUT(out, "Function: ");
    if (top == PFC_NONE) {
        PFC_PUT(out, ": 0, 0, 0 sampled lines\n" NO_LINES NO_INLINEES);
        return;
    }
    const pfc_sample_profile *profile = order->profile;
    if (profile->has_contexts) fetch_names(profile, top, true);
    pfc_sample_put_key(out, profile, top);
    put_body(out, order, top, 0);
    for (pfc_sample_walk walk = walk_inlinees(profile, &order->links, top); step(&walk);) {
        const pfc_sample_node *node = node_at(profile, walk.node);
        size_t indent = (size_t)(node->depth - node_at(profile, top)->depth) * 2 * STEP;
        if (!walk.is_leaving) {
            start_line(out, indent - 2 * STEP, node->site);
            PFC_PUT(out, "inlined callee: ");
            pfc_sample_put_name(out, profile, node->name);
            put_body(out, order, walk.node, indent);
            continue;
        }
        if (order->links.first_inlinee[walk.node]) {
            pfc_put_spaces(out, indent);
            PFC_PUT(out, "}\n");
        }
        if (node->is_inlined && order->has_vtables) {
            pfc_sample_line line = pfc_sample_line_after(order, walk.node);
            put_vtables(out, order, indent - 2 * STEP, &line);
        }
    }
}

void cli_put_sample_text(pfc_sink *out, const pfc_sample_order *order, uint32_t first, uint32_t end)
{
    for (uint32_t at = first; at < end; at++) {
        cli_fetch_sample_keys(order->profile, order->by_total, end, at);
        cli_put_sample_function(out, order, pfc_sample_function_at(order, at));
    }
}
