#include "cli/report/table.h"

#include "base/arithmetic.h"
#include "base/sort.h"
#include "format/export/flame.h"
#include "profile/report/trees.h"

/* The metrics, and then a function's total with its callees. */
enum { WITH_CALLEES = PFC_MOST_METRICS, ROW_VALUES, MOST_COLUMNS = 8 };

typedef struct row {
    uint64_t values[ROW_VALUES];
    uint32_t function;
    const pfc_tree_place *place;
} row;

typedef struct column {
    const char *heading;
    uint32_t value;
    bool has_share;
    size_t width;
} column;

typedef struct table {
    const pfc_call_tree *tree;
    pfc_arena *arena;
    uint32_t metric;
    const char *noun; /* For what a row is. */
    row *rows;
    uint32_t row_count, column_count;
    column columns[MOST_COLUMNS];
} table;

/* ---- Printing ---- */

static bool row_is_before(const void *context, uint32_t a, uint32_t b)
{
    const table *self = context;
    const row *first = &self->rows[a], *second = &self->rows[b];
    if (first->values[self->metric] != second->values[self->metric])
        return first->values[self->metric] > second->values[self->metric];
    if (first->values[WITH_CALLEES] != second->values[WITH_CALLEES])
        return first->values[WITH_CALLEES] > second->values[WITH_CALLEES];
    if (first->function == second->function)
        return first->place->line_offset < second->place->line_offset;
    return pfc_bytes_compare(pfc_tree_name_of(self->tree, first->function),
                             pfc_tree_name_of(self->tree, second->function)) < 0;
}

static size_t count_continuation_bytes(pfc_bytes utf8)
{
    size_t count = 0;
    for (size_t at = 0; at < utf8.size; at++) count += (utf8.data[at] & 0xc0) == 0x80;
    return count;
}

/* `file.c:12`, or else `+3` for the third line below the function's first. Returns its width. */
static size_t put_source(pfc_sink *out, const pfc_call_tree *tree, const row *entry)
{
    const pfc_tree_function *function = pfc_tree_function_at(tree, entry->function);
    const pfc_tree_place *place = entry->place;
    size_t start = out->position;
    if (place && place->line_offset != PFC_NONE && !place->is_located) {
        cli_print(out, "%+d", (int32_t)place->line_offset);
    } else if (function->file) {
        bool has_line = place && place->line;
        uint32_t line = has_line ? place->line : function->first_line;
        pfc_bytes file = pfc_tree_base_name(tree, has_line ? place->file : function->file);
        pfc_put_bytes(out, file);
        start += count_continuation_bytes(file);
        if (line) cli_print(out, ":%u", line);
    } else {
        PFC_PUT(out, "-");
    }
    return out->position - start;
}

static size_t width_of(uint64_t number)
{
    pfc_sink counter = {0};
    pfc_put_grouped(&counter, number);
    return counter.position;
}

static void put_numbers(pfc_sink *out, const table *self, const row *entry)
{
    for (const column *at = self->columns; at < self->columns + self->column_count; at++) {
        uint64_t value = entry->values[at->value];
        pfc_put_spaces(out, at->width - width_of(value));
        pfc_put_grouped(out, value);
        if (at->has_share)
            cli_print(out, " %5.1f%%",
                      100 * (double)value / (double)self->tree->totals[self->metric]);
        PFC_PUT(out, "  ");
    }
}

static void put_totals(pfc_sink *out, const table *self)
{
    for (uint32_t metric = 0; metric < self->tree->metric_count; metric++) {
        if (!pfc_tree_measures(self->tree, metric)) continue;
        if (metric) PFC_PUT(out, ", ");
        pfc_put_grouped(out, self->tree->totals[metric]);
        cli_print(out, " %s", self->tree->metrics[metric].noun);
    }
    PFC_PUT(out, "\n");
}

static void put_rest(pfc_sink *out, const table *self, const uint32_t *order, uint32_t shown)
{
    uint64_t rest = 0;
    for (uint32_t i = shown; i < self->row_count; i++)
        rest += self->rows[order[i]].values[self->metric];
    uint32_t hidden = self->row_count - shown;
    cli_print(out, "\nAnd %.1f%% in %u more %s%s; --topn=0 lists all.\n",
              100 * (double)rest / (double)self->tree->totals[self->metric], hidden, self->noun,
              hidden == 1 ? "" : "s");
}

static void put_table(pfc_sink *out, table *self, uint64_t limit)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < self->row_count; i++)
        if (self->rows[i].values[self->metric] || self->rows[i].values[WITH_CALLEES])
            self->rows[kept++] = self->rows[i];
    self->row_count = kept;
    put_totals(out, self);
    if (kept == 0) return;

    const uint32_t *order = cli_need(pfc_sorted_ids(self->arena, kept, row_is_before, self));
    uint32_t shown = limit && limit < kept ? (uint32_t)limit : kept;
    size_t source_width = sizeof "Source" - 1;
    for (uint32_t i = 0; i < shown; i++)
        source_width = (size_t)pfc_max(
            source_width, put_source(&(pfc_sink){0}, self->tree, &self->rows[order[i]]));
    PFC_PUT(out, "\n");
    for (column *at = self->columns; at < self->columns + self->column_count; at++) {
        at->width = pfc_bytes_of(at->heading).size;
        for (uint32_t i = 0; i < shown; i++)
            at->width =
                (size_t)pfc_max(at->width, width_of(self->rows[order[i]].values[at->value]));
        cli_print(out, "%*s%s  ", (int)at->width, at->heading, at->has_share ? "  Share" : "");
    }
    cli_print(out, "%-*s  Function\n", (int)source_width, "Source");
    for (uint32_t i = 0; i < shown; i++) {
        const row *entry = &self->rows[order[i]];
        put_numbers(out, self, entry);
        pfc_put_spaces(out, source_width + 2 - put_source(out, self->tree, entry));
        pfc_put_bytes(out, pfc_tree_name_of(self->tree, entry->function));
        PFC_PUT(out, "\n");
    }
    if (shown < kept) put_rest(out, self, order, shown);
}

/* ---- Rows ---- */

static void add_column(table *self, const char *heading, uint32_t value)
{
    self->columns[self->column_count++] =
        (column){heading, value, value == self->metric || value == WITH_CALLEES, 0};
}

/* A row for each place, with the samples that end there. */
static table table_of_places(const pfc_call_tree *tree, uint32_t metric, const char *noun)
{
    table self = {.tree = tree, .arena = cli_arena_open(), .metric = metric, .noun = noun};
    self.row_count = tree->places.array.count;
    self.rows = cli_need(PFC_NEW(self.arena, row, self.row_count + 1));
    for (uint32_t id = 0; id < self.row_count; id++) {
        self.rows[id].place = pfc_tree_place_at(tree, id);
        self.rows[id].function = self.rows[id].place->function;
    }
    for (uint32_t id = 0; id < tree->samples.count; id++) {
        const pfc_tree_sample *sample = pfc_tree_sample_at(tree, id);
        row *sum = &self.rows[pfc_tree_node_at(tree, sample->node)->place];
        for (uint32_t i = 0; i < tree->metric_count; i++) sum->values[i] += sample->values[i];
    }
    return self;
}

void cli_list_sites(const pfc_call_tree *tree, uint32_t metric, uint64_t limit, pfc_sink *out)
{
    table self = table_of_places(tree, metric, "site");
    add_column(&self, "Bytes", PFC_HEAP_BYTES);
    add_column(&self, "Blocks", PFC_HEAP_BLOCKS);
    if (pfc_tree_measures(tree, PFC_HEAP_COLD_BYTES))
        add_column(&self, "Cold", PFC_HEAP_COLD_BYTES);
    if (pfc_tree_measures(tree, PFC_HEAP_LIVE_BYTES))
        add_column(&self, "Live", PFC_HEAP_LIVE_BYTES);
    put_table(out, &self, limit);
    cli_arena_close(self.arena);
}

static void group_by_function(table *self)
{
    uint32_t count = self->tree->functions.array.count;
    row *functions = cli_need(PFC_NEW(self->arena, row, count + 1));
    uint64_t *hottest = cli_need(PFC_NEW(self->arena, uint64_t, count + 1));
    for (uint32_t id = 0; id < count; id++) functions[id].function = id;
    for (const row *line = self->rows; line < self->rows + self->row_count; line++) {
        uint64_t value = line->values[self->metric];
        functions[line->function].values[self->metric] += value;
        if (value <= hottest[line->function]) continue;
        hottest[line->function] = value;
        functions[line->function].place = line->place;
    }
    self->rows = functions;
    self->row_count = count;
}

/* A recursive function counts once for a stack: a frame within the span of an earlier one of its
 * function is that one's callee. Returns whether any function has a caller. */
static bool add_callees(table *self)
{
    uint64_t *counted_to = cli_need(PFC_NEW(self->arena, uint64_t, self->row_count + 1));
    bool has_calls = false;
    pfc_flame flame;
    pfc_flame_open(&flame, self->tree, (pfc_flame_view){self->metric, PFC_NONE}, self->arena);
    pfc_flame_start(&flame, PFC_FLAME_WHOLE);
    for (pfc_flame_frame frame; pfc_flame_next(&flame, &frame);) {
        has_calls |= frame.depth > 1;
        if (frame.depth == 0 || frame.start < counted_to[frame.function]) continue;
        counted_to[frame.function] = frame.start + frame.total;
        self->rows[frame.function].values[WITH_CALLEES] += frame.total;
    }
    if (pfc_flame_status(&flame) != PFC_OK) cli_need(NULL);
    return has_calls;
}

void cli_list_functions(const pfc_call_tree *tree, uint32_t metric, uint64_t limit, pfc_sink *out)
{
    table self = table_of_places(tree, metric, "function");
    group_by_function(&self);
    add_column(&self, "Self", metric);
    if (add_callees(&self)) add_column(&self, "Total", WITH_CALLEES);
    put_table(out, &self, limit);
    cli_arena_close(self.arena);
}
