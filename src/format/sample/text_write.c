#include "base/print.h"
#include "base/scan.h"
#include "format/sample/text.h"

static bool holds(pfc_bytes text, pfc_bytes part)
{
    return pfc_find(text, part) < text.size;
}

static bool reads_as_key(pfc_bytes text, bool is_frame)
{
    pfc_sample_site site;
    if (is_frame) return !holds(text, PFC_TEXT(" @ ")) && !pfc_sample_split_frame(&text, &site);
    return text.data[0] != '[' && text.data[0] != '#' &&
           !pfc_starts_with(text, PFC_TEXT("\xef\xbb\xbf"));
}

static bool reads_as_target(pfc_bytes text)
{
    uint64_t count;
    pfc_bytes rest;
    return text.data[0] != ':' && (!pfc_sample_split_target(text, &count, &rest) || rest.size == 0);
}

/* Whether the name would be read back as itself, since text has no quoting. */
static bool can_spell(pfc_bytes text, unsigned roles, bool has_contexts)
{
    if (text.size == 0 || pfc_is_space(text.data[0]) || holds(text, PFC_TEXT("\n")) ||
        holds(text, PFC_TEXT("\r")) || holds(text, PFC_TEXT("\0")))
        return false;
    if (roles & PFC_NAMES_INLINEE &&
        (pfc_is_digit(text.data[0]) || pfc_starts_with(text, PFC_TEXT("vtables "))))
        return false;
    return (!(roles & PFC_NAMES_KEY) || reads_as_key(text, has_contexts)) &&
           (!(roles & PFC_NAMES_TARGET) || reads_as_target(text));
}

static pfc_status check(const pfc_sample_order *order, pfc_error *err)
{
    pfc_cursor nowhere = pfc_cursor_over((pfc_bytes){0}, NULL, err);
    if (order->widest_offset > PFC_SAMPLE_MAX_OFFSET)
        pfc_fail_with(&nowhere, PFC_UNSUPPORTED, PFC_SAMPLE_WIDE_OFFSET, order->widest_offset, 0);
    for (uint32_t rank = 0; rank < order->name_count && pfc_ok(&nowhere); rank++) {
        uint32_t name = order->names[rank];
        pfc_bytes text = name_at(order->profile, name)->text;
        if (text.data && !can_spell(text, order->roles[name], order->profile->has_contexts))
            pfc_fail_about(&nowhere, PFC_UNSUPPORTED, "text cannot hold the name '{s}'", text);
        if (!text.data && order->roles[name] & PFC_NAMES_INLINEE)
            pfc_fail(&nowhere, PFC_UNSUPPORTED,
                     "LLVM cannot read text whose inlinees have MD5 names");
    }
    return err->status;
}

static void start_line(pfc_sink *out, size_t indent, pfc_sample_site site)
{
    pfc_put_spaces(out, indent);
    pfc_sample_put_site(out, site);
    PFC_PUT(out, ": ");
}

static void put_vtables(pfc_sink *out, const pfc_sample_order *order, size_t indent,
                        const pfc_sample_line *line)
{
    if (!order->has_vtables || line->vtables.count == 0) return;
    start_line(out, indent, line->site);
    PFC_PUT(out, "vtables");
    pfc_sample_put_run(out, order, line->vtables);
    PFC_PUT(out, " \n");
}

/* Vtables follow their site's samples, or else its inlinees, or else stand alone. */
static void put_lines(pfc_sink *out, const pfc_sample_order *order, uint32_t node, size_t indent)
{
    const pfc_sample_profile *profile = order->profile;
    const pfc_sample_body *body = body_at(profile, node);
    uint32_t inlinee = order->links.first_inlinee[node], at = 0;
    for (pfc_sample_line line; next_line(body, &at, &line);) {
        if (line.samples.count) {
            start_line(out, indent, line.site);
            pfc_put_decimal(out, line.samples.records->count);
            if (line.calls.count) pfc_sample_put_run(out, order, line.calls);
            PFC_PUT(out, "\n");
        } else {
            uint64_t place = place_of(line.site);
            while (inlinee && place_of(node_at(profile, inlinee)->site) < place)
                inlinee = order->links.next[inlinee];
            if (inlinee && place_of(node_at(profile, inlinee)->site) == place) continue;
        }
        put_vtables(out, order, indent, &line);
    }
}

static void put_heading(pfc_sink *out, const pfc_sample_profile *profile, uint32_t id, size_t level)
{
    const pfc_sample_node *node = node_at(profile, id);
    const pfc_sample_body *body = body_at(profile, id);
    if (node->is_inlined) start_line(out, level, node->site);
    if (node->is_inlined || !profile->has_contexts) {
        pfc_sample_put_name(out, profile, node->name);
    } else {
        PFC_PUT(out, "[");
        pfc_sample_put_key(out, profile, id);
        PFC_PUT(out, "]");
    }
    PFC_PUT(out, ":");
    pfc_put_decimal(out, body->total);
    if (!node->is_inlined) {
        PFC_PUT(out, ":");
        pfc_put_decimal(out, body->head);
    }
    PFC_PUT(out, "\n");
}

static void put_metadata(pfc_sink *out, size_t indent, const char *label, uint64_t value)
{
    pfc_put_spaces(out, indent);
    pfc_put_text(out, label);
    pfc_put_decimal(out, value);
    PFC_PUT(out, "\n");
}

static void put_function(pfc_sink *out, const pfc_sample_order *order, uint32_t top)
{
    const pfc_sample_profile *profile = order->profile;
    pfc_sample_walk walk = walk_inlinees(profile, &order->links, top);
    size_t level = 0;
    do {
        if (!walk.is_leaving) {
            fetch_next_names(profile, walk.node);
            put_heading(out, profile, walk.node, level++);
            put_lines(out, order, walk.node, level);
            continue;
        }
        const pfc_sample_body *body = body_at(profile, walk.node);
        if (profile->is_probe_based) put_metadata(out, level, "!CFGChecksum: ", body->checksum);
        if (body->attributes) put_metadata(out, level, "!Attributes: ", body->attributes);
        if (--level && order->has_vtables) {
            pfc_sample_line line = pfc_sample_line_after(order, walk.node);
            if (line.samples.count == 0) put_vtables(out, order, level, &line);
        }
    } while (step(&walk));
}

void pfc_sample_put_text(const pfc_sample_order *order, bool split, pfc_sink *out, pfc_error *err)
{
    if (check(order, err) != PFC_OK) return;
    for (uint32_t at = 0; at < order->function_count && out->status != PFC_SINK_FAILED; at++) {
        uint32_t top = pfc_sample_function_at(order, at);
        put_function(out, order, top);
        if (split && !order->links.first_inlinee[top]) PFC_PUT(out, " !Flat\n");
    }
}

pfc_status pfc_sample_write_text(pfc_sample_profile *profile, pfc_arena *scratch, pfc_sink *out,
                                 pfc_error *err)
{
    pfc_mark mark = pfc_arena_mark(scratch);
    pfc_sample_order order;
    pfc_status status = pfc_sample_order_of(&order, profile, false, scratch);
    if (status == PFC_OK) {
        pfc_sample_put_text(&order, false, out, err);
        status = pfc_sink_flush(out);
    }
    pfc_arena_rewind(scratch, mark);
    return pfc_error_set(err, status, NULL);
}
