/* Reads what `llvm-profgen --skip-symbolization` writes:
 *
 *     [main:2 @ parse]     the context, if there are any; with probes, [0x7ba @ 0x7e6]
 *       1                  the number of ranges
 *       7e0-7e6:40         the first and last address, and the count
 *       1                  the number of branches
 *       7e6->7f7:40 */
#include "profile/gen/gen.h"

#include "base/arithmetic.h"
#include "base/scan.h"
#include "format/sample/text.h"

typedef enum stage { CONTEXT, RANGE_COUNT, RANGES, BRANCH_COUNT, BRANCHES } stage;

struct gen_listing {
    stage stage;
    uint64_t left; /* Lines in this stage. */
    bool has_begun, has_contexts;
    pfc_array callers;
    uint32_t leaf;
};

static bool parse_frame(pfc_gen *gen, pfc_bytes text, bool is_leaf, uint64_t origin)
{
    gen_program *program = &gen->program;
    gen_listing *listing = gen->listing;
    uint64_t address;
    pfc_sample_site site;
    bool is_address = pfc_starts_with(text, PFC_TEXT("0x")) && pfc_parse_number(text, 0, &address);
    if (is_address != program->has_probes || !text.size) return false;
    if (is_address) {
        pfc_program_push(program, &listing->callers, pfc_gen_sampled_site(gen, address + origin));
    } else if (is_leaf) {
        listing->leaf = pfc_program_name(program, text);
    } else if (pfc_sample_split_frame(&text, &site)) {
        gen_frame frame = {pfc_program_name(program, text), site.offset, site.discriminator};
        pfc_program_push(program, &listing->callers, pfc_program_frame(program, frame));
    } else {
        return false;
    }
    return true;
}

static void read_context(pfc_gen *gen, pfc_cursor *in, pfc_bytes line, uint64_t origin)
{
    const pfc_bytes arrow = PFC_TEXT(" @ ");
    bool is_sound = line.size >= 2 && line.data[line.size - 1] == ']';
    pfc_bytes rest = {line.data + 1, is_sound ? line.size - 2 : 0};
    while (rest.size && is_sound) {
        size_t end = pfc_find(rest, arrow);
        is_sound = parse_frame(gen, pfc_bytes_head(rest, end), end == rest.size, origin) &&
                   end + arrow.size != rest.size;
        rest = pfc_bytes_from(rest, (size_t)pfc_min(end + arrow.size, rest.size));
    }
    if (!is_sound)
        pfc_fail_quoting(
            in, PFC_MALFORMED,
            gen->program.has_probes
                ? "'{s}' is not a context for a program with probes, as in [0x7ba @ 0x7e6]"
                : "'{s}' is not a context for a profile by line, as in [main:2 @ parse]",
            line);
}

static void count_edge(pfc_gen *gen, gen_edge_kind kind, pfc_site from, pfc_site to, uint64_t count)
{
    const gen_listing *listing = gen->listing;
    bool is_used = to != PFC_EXTERNAL && (kind == GEN_BRANCH || from != PFC_EXTERNAL);
    if (kind == GEN_RANGE) pfc_gen_tally(gen, count, is_used);
    if (!is_used || !count || !pfc_gen_ok(gen)) return;
    size_t depth =
        gen->has_contexts ? (size_t)pfc_min(listing->callers.count, pfc_gen_cap(gen)) : 0;
    const uint32_t *callers =
        depth ? pfc_array_at(&listing->callers, listing->callers.count - (uint32_t)depth) : NULL;
    pfc_gen_count_in(gen, callers, depth, gen->has_contexts ? listing->leaf : PFC_NONE, kind, from,
                     to, count);
}

static void read_edge(pfc_gen *gen, pfc_cursor *in, pfc_bytes line, uint64_t origin)
{
    gen_edge_kind kind = gen->listing->stage == RANGES ? GEN_RANGE : GEN_BRANCH;
    pfc_bytes rest = line;
    uint64_t from, to, count;
    if (!pfc_consume_number(&rest, 16, &from) ||
        !pfc_consume(&rest, kind == GEN_RANGE ? PFC_TEXT("-") : PFC_TEXT("->")) ||
        !pfc_consume_number(&rest, 16, &to) || !pfc_consume(&rest, PFC_TEXT(":")) ||
        !pfc_parse_number(rest, 10, &count) || (kind == GEN_RANGE && from + origin > to + origin)) {
        pfc_fail_quoting(in, PFC_MALFORMED,
                         kind == GEN_RANGE ? "'{s}' is not a range, as in 7e0-7e6:40"
                                           : "'{s}' is not a branch, as in 7e6->7f7:40",
                         line);
        return;
    }
    pfc_site first = pfc_gen_sampled_site(gen, from + origin);
    count_edge(gen, kind, first, pfc_gen_sampled_site(gen, to + origin), count);
    gen->listing->left--;
}

static void read_line(pfc_gen *gen, pfc_cursor *in, pfc_bytes line, uint64_t origin)
{
    gen_listing *listing = gen->listing;
    if (listing->stage == CONTEXT) {
        bool has_context = line.data[0] == '[';
        if (listing->has_begun && has_context != listing->has_contexts)
            pfc_fail_quoting(in, PFC_MALFORMED, "at '{s}', only some of the counts have a context",
                             line);
        listing->has_begun = true;
        listing->has_contexts = has_context;
        gen->has_contexts = has_context && !gen->options.ignore_stacks;
        listing->callers.count = 0;
        listing->leaf = PFC_NONE;
        listing->stage = RANGE_COUNT;
        if (has_context) {
            read_context(gen, in, line, origin);
            return;
        }
    }
    if (listing->stage == RANGES || listing->stage == BRANCHES)
        read_edge(gen, in, line, origin);
    else if (pfc_parse_number(line, 10, &listing->left))
        listing->stage = listing->stage == RANGE_COUNT ? RANGES : BRANCHES;
    else
        pfc_fail_quoting(in, PFC_MALFORMED, "'{s}' is not a number of ranges or branches", line);
    if (!listing->left) listing->stage = listing->stage == RANGES ? BRANCH_COUNT : CONTEXT;
}

pfc_status pfc_gen_add_unsymbolized(pfc_gen *gen, pfc_bytes lines, pfc_gen_origin origin,
                                    pfc_error *err)
{
    if (!gen->listing) {
        gen->listing = PFC_NEW(gen->program.arena, gen_listing, 1);
        if (!pfc_program_need(&gen->program, gen->listing)) return pfc_gen_check(gen, err);
        gen->listing->callers = PFC_ARRAY_OF(uint32_t);
    }
    uint64_t address = pfc_gen_origin_address(gen, origin);
    pfc_cursor in = pfc_gen_cursor_over(lines, err);
    for (pfc_bytes line; pfc_read_content_line(&in, &line); pfc_gen_check(gen, err))
        read_line(gen, &in, pfc_trim_start(line), address);
    return err->status;
}

void pfc_gen_finish_listing(pfc_gen *gen, pfc_error *err)
{
    if (gen->listing->stage != CONTEXT)
        pfc_error_set(err, PFC_TRUNCATED, "the last ranges or branches are missing");
}
