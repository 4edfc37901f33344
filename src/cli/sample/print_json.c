#include "cli/sample/print.h"

#include <string.h>

typedef struct printer {
    pfc_sink *out;
    const pfc_sample_order *order;
    size_t indent;
    bool is_empty; /* The innermost open array or object has nothing yet. */
} printer;

/* `key` is NULL in an array. */
static inline void start_item(printer *self, const char *key)
{
    if (!self->is_empty) PFC_PUT(self->out, ",");
    PFC_PUT(self->out, "\n");
    pfc_put_spaces(self->out, self->indent);
    self->is_empty = false;
    if (!key) return;
    PFC_PUT(self->out, "\"");
    pfc_put(self->out, key, strlen(key));
    PFC_PUT(self->out, "\": ");
}

/* An array if it has a key, and otherwise an object. */
static void begin(printer *self, const char *key)
{
    start_item(self, key);
    pfc_put_u8(self->out, key ? '[' : '{');
    self->indent += 2;
    self->is_empty = true;
}

static void end(printer *self, uint8_t bracket)
{
    self->indent -= 2;
    if (!self->is_empty) {
        PFC_PUT(self->out, "\n");
        pfc_put_spaces(self->out, self->indent);
    }
    pfc_put_u8(self->out, bracket);
    self->is_empty = false;
}

static inline void put_number(printer *self, const char *key, uint64_t number)
{
    start_item(self, key);
    pfc_put_decimal(self->out, number);
}

static void put_name(printer *self, const char *key, uint32_t id)
{
    const pfc_sample_name *name = name_at(self->order->profile, id);
    start_item(self, key);
    if (name->text.data) {
        pfc_put_json_string(self->out, name->text);
        return;
    }
    PFC_PUT(self->out, "\"");
    pfc_put_decimal(self->out, name->md5);
    PFC_PUT(self->out, "\"");
}

static void begin_site(printer *self, pfc_sample_site site)
{
    begin(self, NULL);
    put_number(self, "line", site.offset);
    if (site.discriminator) put_number(self, "discriminator", site.discriminator);
}

static void put_calls(printer *self, pfc_sample_run calls)
{
    const uint32_t *ids = pfc_sample_arrange(self->order, calls);
    begin(self, "calls");
    for (uint32_t at = 0; at < calls.count; at++) {
        begin(self, NULL);
        put_name(self, "function", calls.records[ids[at]].name);
        put_number(self, "samples", calls.records[ids[at]].count);
        end(self, '}');
    }
    end(self, ']');
}

static void put_lines(printer *self, const pfc_sample_body *body)
{
    uint32_t at = 0;
    begin(self, "body");
    for (pfc_sample_line line; next_line(body, &at, &line);) {
        if (line.samples.count == 0) continue;
        begin_site(self, line.site);
        put_number(self, "samples", line.samples.records->count);
        if (line.calls.count) put_calls(self, line.calls);
        end(self, '}');
    }
    end(self, ']');
}

static void enter(printer *self, uint32_t id)
{
    const pfc_sample_node *node = node_at(self->order->profile, id);
    const pfc_sample_body *body = body_at(self->order->profile, id);
    if (node->is_inlined) {
        begin_site(self, node->site);
        begin(self, "samples");
    }
    begin(self, NULL);
    put_name(self, "name", node->name);
    put_number(self, "total", body->total);
    if (!node->is_inlined) put_number(self, "head", body->head);
    if (pfc_sample_count_lines(body)) put_lines(self, body);
    if (self->order->links.first_inlinee[id]) begin(self, "callsites");
}

static void leave(printer *self, uint32_t id)
{
    if (self->order->links.first_inlinee[id]) end(self, ']');
    end(self, '}');
    if (!node_at(self->order->profile, id)->is_inlined) return;
    end(self, ']');
    end(self, '}');
}

static void put_functions(pfc_sink *out, const pfc_sample_order *order, uint32_t first,
                          uint32_t limit)
{
    printer self = {out, order, 2, first == 0};
    for (uint32_t at = first; at < limit; at++) {
        pfc_sample_walk walk =
            walk_inlinees(order->profile, &order->links, pfc_sample_function_at(order, at));
        do (walk.is_leaving ? leave : enter)(&self, walk.node);
        while (step(&walk));
    }
}

void cli_put_sample_json(pfc_sink *out, const pfc_sample_order *order)
{
    PFC_PUT(out, "[");
    cli_put_sample_runs(out, order, put_functions);
    pfc_put_text(out, order->function_count ? "\n]\n" : "]\n");
}
