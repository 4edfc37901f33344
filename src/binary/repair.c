#include "binary/repair.h"

#include "base/radix.h"

typedef enum frame_state { FRAME_UNKNOWN, FRAME_PENDING, FRAME_ABSENT, FRAME_PRESENT } frame_state;

/* It runs from its symbol to the next. */
typedef struct function {
    pfc_site first, end;
    uint32_t search; /* The last to visit it. */
    bool is_main, is_studied;
    /* Known once it is studied. */
    bool has_chain, jumps_anywhere;
    uint32_t first_jump, end_jump; /* In `jumps`. */
} function;

typedef struct reach {
    uint32_t from, to; /* The key. */
    bool is_known, is_possible;
} reach;

/* ---- Instructions ---- */

enum { R7 = 1 << 7, HIGH_REGISTERS = 0x1f00, LR = 1 << 14, BX_LR = 0x4770 };

/* The first halfword, above the second if there is one. */
static uint32_t encoding_at(const pfc_repairer *self, pfc_site site)
{
    pfc_bytes bytes = pfc_elf_bytes_at(self->elf, pfc_site_address(&self->code, site));
    size_t size = pfc_site_size(&self->code, site);
    if (size == 0 || bytes.size < size) return 0;
    uint32_t first = pfc_load_u16(bytes.data);
    return size == 2 ? first : first << 16 | pfc_load_u16(bytes.data + 2);
}

static uint32_t registers_pushed(uint32_t encoding)
{
    if (encoding >> 9 == 0x5a) return (encoding & 0xff) | (encoding & 0x100 ? LR : 0);
    return encoding >> 16 == 0xe92d ? encoding & 0xffff : 0;
}

static bool pops_r7(uint32_t encoding)
{
    return (encoding >> 9 == 0x5e || encoding >> 16 == 0xe8bd) && encoding & R7;
}

/* `bx rN` or `ldr pc`, as opposed to a branch through a table within a function. */
static bool is_indirect_tail_call(uint32_t encoding)
{
    return (encoding >> 7 == 0x4700 >> 7 && encoding != BX_LR) ||
           (encoding & 0xff7ff000) == 0xf85ff000;
}

/* What assemblers and linkers put between functions. */
static bool is_padding(uint32_t encoding)
{
    return encoding == 0xbf00 || encoding == 0x46c0 || encoding == 0xd4d4 || encoding == 0;
}

/* Whether it is the `add r7, sp, #n` or `mov r7, sp` that points r7 at the {r7, lr} just pushed. */
static bool links_frame(const pfc_repairer *self, pfc_site site)
{
    uint32_t encoding = encoding_at(self, site);
    if (encoding != 0x466f && encoding >> 8 != 0xaf) return false;
    uint32_t pushed = registers_pushed(encoding_at(self, pfc_site_before(&self->code, site)));
    uint32_t words = encoding == 0x466f ? 0 : encoding & 0xff;
    for (uint32_t lower = pushed & (R7 - 1); lower; lower &= lower - 1) words--;
    return words == 0 && (pushed & (R7 | HIGH_REGISTERS | LR)) == (R7 | LR);
}

/* Where control can go next without a call, as far as the instruction tells. */
typedef struct successors {
    pfc_site next, target; /* Either may be PFC_EXTERNAL. */
} successors;

static successors successors_of(const pfc_code *code, pfc_site site)
{
    pfc_instruction instruction = pfc_site_decode(code, site);
    pfc_site next = site + pfc_site_size(code, site);
    bool is_conditional = pfc_falls_through(code, site, pfc_site_after(code, site)) &&
                          (instruction.flow != PFC_FLOW_BRANCH || instruction.is_direct);
    bool goes_on = instruction.flow == PFC_FLOW_CALL || is_conditional;
    bool jumps = instruction.is_direct && instruction.flow != PFC_FLOW_CALL;
    return (successors){goes_on && next < code->end && code->marks[next] ? next : PFC_EXTERNAL,
                        jumps ? pfc_site_at(code, instruction.target) : PFC_EXTERNAL};
}

/* ---- Functions ---- */

static function *function_at(const pfc_repairer *self, uint32_t id)
{
    return &PFC_ITEMS(self->functions, function)[id];
}

/* The sites where function symbols start, in order, each with whether it is `main` for its id. */
static const pfc_keyed *sort_starts(pfc_repairer *self, uint32_t *count)
{
    const pfc_elf *elf = self->elf;
    pfc_keyed *starts = pfc_alloc_raw(self->arena, elf->symbol_count, 2 * sizeof *starts);
    *count = 0;
    for (uint32_t i = 0; starts && i < elf->symbol_count; i++) {
        pfc_elf_symbol symbol = pfc_elf_symbol_at(elf, i);
        if (symbol.type != PFC_STT_FUNC || !symbol.section) continue;
        starts[*count] = (pfc_keyed){pfc_site_at(&self->code, symbol.address),
                                     pfc_bytes_equal(symbol.name, PFC_TEXT("main"))};
        *count += starts[*count].key != PFC_EXTERNAL;
    }
    if (starts) pfc_radix_sort(starts, starts + *count, *count);
    return starts;
}

/* Function 0 stands for all that is before the first symbol, or outside the code. */
static bool list_functions(pfc_repairer *self)
{
    uint32_t count;
    const pfc_keyed *starts = sort_starts(self, &count);
    function *last = starts ? pfc_array_extend(&self->functions, self->arena, 1) : NULL;
    for (uint32_t i = 0; last && i < count; i++) {
        pfc_site first = (pfc_site)starts[i].key;
        if (first != last->first) {
            last->end = first;
            last = pfc_array_extend(&self->functions, self->arena, 1);
            if (!last) break;
            last->first = first;
            last->end = self->code.end;
        }
        if (starts[i].id) last->is_main = true;
    }
    return last;
}

static uint32_t function_of(const pfc_repairer *self, pfc_site site)
{
    uint32_t id = 0;
    for (uint32_t count = self->functions.count; count > 1; count -= count / 2)
        if (function_at(self, id + count / 2)->first <= site) id += count / 2;
    return id;
}

static void append(pfc_repairer *self, pfc_array *list, uint32_t item)
{
    uint32_t *added = pfc_array_push(list, self->arena);
    if (added) *added = item;
    self->is_full |= !added;
}

static void note_jump(pfc_repairer *self, const function *from, pfc_site to)
{
    if (to != PFC_EXTERNAL && (to < from->first || to >= from->end))
        append(self, &self->jumps, function_of(self, to));
}

/* Reads a function's code, the first time that it is asked for. */
static const function *study(pfc_repairer *self, uint32_t id)
{
    const pfc_code *code = &self->code;
    function *it = function_at(self, id);
    if (id == 0 || it->is_studied) return it;
    it->is_studied = true;
    it->first_jump = self->jumps.count;
    for (pfc_site site = it->first; site < it->end; site = pfc_site_after(code, site)) {
        uint32_t encoding = encoding_at(self, site);
        if (is_padding(encoding)) continue;
        it->has_chain = it->has_chain || links_frame(self, site);
        it->jumps_anywhere |= is_indirect_tail_call(encoding);
        successors after = successors_of(code, site);
        note_jump(self, it, after.target);
        /* Assembly may run on into the next symbol. */
        if (pfc_site_flow(code, site) != PFC_FLOW_CALL) note_jump(self, it, after.next);
    }
    it->end_jump = self->jumps.count;
    return it;
}

static bool keeps_chain(pfc_repairer *self, uint32_t id)
{
    return study(self, id)->has_chain;
}

/* ---- Tail calls ---- */

static void visit_function(pfc_repairer *self, uint32_t id)
{
    if (id == 0 || function_at(self, id)->search == self->search) return;
    function_at(self, id)->search = self->search;
    append(self, &self->pending, id);
}

static bool search_tail_calls(pfc_repairer *self, uint32_t from, uint32_t to)
{
    self->search++;
    self->pending.count = 0;
    visit_function(self, from);
    for (uint32_t i = 0, left = PFC_REPAIR_MAX_JUMPS; i < self->pending.count; i++) {
        uint32_t id = PFC_ITEMS(self->pending, uint32_t)[i];
        const function *it = study(self, id);
        if (id == to || it->jumps_anywhere) return true;
        for (uint32_t jump = it->first_jump; jump < it->end_jump && left > 0; jump++, left--)
            visit_function(self, PFC_ITEMS(self->jumps, uint32_t)[jump]);
    }
    return false;
}

/* Whether a call of one function can be running the other, with no return address between them. */
static bool leads_to(pfc_repairer *self, uint32_t from, uint32_t to)
{
    if (from == to) return true;
    const uint32_t key[] = {from, to};
    uint32_t id = pfc_set_intern(&self->reaches, self->arena, key);
    self->is_full |= id == PFC_NONE;
    if (id == PFC_NONE) return false;
    reach *known = pfc_array_at(&self->reaches.array, id);
    if (!known->is_known) *known = (reach){from, to, true, search_tail_calls(self, from, to)};
    return known->is_possible;
}

/* ---- Prologues and epilogues ---- */

/* What an instruction shows of the state just before it. */
static frame_state state_shown_by(const pfc_repairer *self, pfc_site site)
{
    uint32_t encoding = encoding_at(self, site);
    pfc_flow flow = pfc_site_flow(&self->code, site);
    if (flow == PFC_FLOW_CALL || pops_r7(encoding)) return FRAME_PRESENT;
    if (flow == PFC_FLOW_RETURN || is_indirect_tail_call(encoding) ||
        registers_pushed(encoding) & (R7 | LR) || links_frame(self, site))
        return FRAME_ABSENT;
    return FRAME_UNKNOWN;
}

static frame_state visit_site(pfc_repairer *self, pfc_site site)
{
    if (site == PFC_EXTERNAL || self->states[site] == FRAME_PENDING) return FRAME_UNKNOWN;
    if (self->states[site] != FRAME_UNKNOWN) return self->states[site];
    self->states[site] = FRAME_PENDING;
    append(self, &self->pending, site);
    return state_shown_by(self, site);
}

/* All paths from a site agree on its state, so this follows them to the nearest instruction that
 * shows it. That settles every site on the way. Endless loops and `switch` show nothing, and are
 * nearly always within a frame. */
static bool has_frame_at(pfc_repairer *self, pfc_site site)
{
    self->pending.count = 0;
    frame_state state = visit_site(self, site);
    for (uint32_t i = 0; state == FRAME_UNKNOWN && i < self->pending.count; i++) {
        successors after = successors_of(&self->code, PFC_ITEMS(self->pending, uint32_t)[i]);
        state = visit_site(self, after.next);
        if (state == FRAME_UNKNOWN) state = visit_site(self, after.target);
    }
    if (state == FRAME_UNKNOWN) state = FRAME_PRESENT;
    for (uint32_t i = 0; i < self->pending.count; i++)
        self->states[PFC_ITEMS(self->pending, uint32_t)[i]] = (uint8_t)state;
    return state == FRAME_PRESENT;
}

/* ---- Stacks ---- */

pfc_status pfc_repairer_open(pfc_repairer *repairer, const pfc_elf *elf, pfc_arena *arena,
                             pfc_error *err)
{
    *repairer = (pfc_repairer){.elf = elf,
                               .arena = arena,
                               .functions = PFC_ARRAY_OF(function),
                               .reaches = PFC_SET_OF(reach, offsetof(reach, is_known)),
                               .jumps = PFC_ARRAY_OF(uint32_t),
                               .pending = PFC_ARRAY_OF(uint32_t)};
    if (elf->machine != PFC_EM_ARM)
        return pfc_error_set(err, PFC_UNSUPPORTED, "samples from a device need Thumb code");
    if (pfc_code_open(&repairer->code, elf, arena, err)) return err->status;
    repairer->states = PFC_NEW(arena, uint8_t, repairer->code.end);
    if (!repairer->states || !list_functions(repairer))
        return pfc_error_set(err, PFC_NO_SPACE, "no room for the functions");
    return PFC_OK;
}

/* A return address as the way back from a function. */
typedef struct link {
    uint32_t caller; /* 0 if the call before the address cannot be running that function. */
    bool is_direct;
} link;

static link link_at(pfc_repairer *self, uint32_t entry, uint32_t callee)
{
    const pfc_code *code = &self->code;
    uint32_t address = entry & ~(uint32_t)PFC_FROM_FRAME;
    pfc_site call = pfc_call_before(code, pfc_site_from(code, address));
    if (call == PFC_EXTERNAL || pfc_site_address(code, call) + pfc_site_size(code, call) != address)
        return (link){0};
    uint32_t caller = function_of(self, call);
    pfc_instruction instruction = pfc_site_decode(code, call);
    if (!instruction.is_direct) return (link){caller, false};
    pfc_site target = pfc_site_at(code, instruction.target);
    uint32_t called = function_of(self, target);
    /* Assembly has local subroutines, and Armv6-M uses `bl` for long jumps. */
    bool is_local = called == caller && target != function_at(self, called)->first;
    return (link){!is_local && leads_to(self, called, callee) ? caller : 0, true};
}

/* What is left of a sample. Each part is outermost first, and is taken from its end. */
typedef struct evidence {
    const uint32_t *entries;
    uint32_t records; /* Those below this index come from frame records. */
    uint32_t guesses; /* Those from `records` up to this are guesses. */
} evidence;

static evidence evidence_of(const pfc_samples *samples)
{
    evidence left = {samples->entries, samples->count - 2, samples->count - 1};
    while (left.records > 0 && !(left.entries[left.records - 1] & PFC_FROM_FRAME)) left.records--;
    return left;
}

static bool next_record_leads_to(pfc_repairer *self, const evidence *left, uint32_t callee)
{
    return left->records && link_at(self, left->entries[left->records - 1], callee).caller;
}

/* How well a guess is borne out. */
enum { IMPOSSIBLE = 0, POSSIBLE = 1, FITS_CHAIN = 2, DIRECT = 4 };

static uint32_t score_of(pfc_repairer *self, const evidence *left, uint32_t entry, uint32_t callee)
{
    link guess = link_at(self, entry, callee);
    /* After an indirect call has returned, LR still points into the function that made it. */
    if (!guess.caller || (guess.caller == callee && !guess.is_direct)) return IMPOSSIBLE;
    bool fits = !keeps_chain(self, guess.caller) || function_at(self, guess.caller)->is_main ||
                next_record_leads_to(self, left, guess.caller);
    return POSSIBLE | (fits ? FITS_CHAIN : 0) | (guess.is_direct ? DIRECT : 0);
}

/* The stack holds stale return addresses too, so this takes the innermost of the best guesses, if
 * they score `least` or more. Returns its index, or PFC_NONE. */
static uint32_t take_guess(pfc_repairer *self, evidence *left, uint32_t callee, uint32_t least)
{
    uint32_t best = PFC_NONE;
    for (uint32_t at = left->guesses; at-- > left->records;) {
        uint32_t score = score_of(self, left, left->entries[at], callee);
        if (score < least) continue;
        best = at;
        least = score + 1;
    }
    return left->guesses = best;
}

/* For a function that has a frame record. If the sampler's search found an outer one first, the
 * return address is among the guesses. */
static uint32_t take_record(pfc_repairer *self, evidence *left, uint32_t callee)
{
    if (!next_record_leads_to(self, left, callee)) return take_guess(self, left, callee, DIRECT);
    return left->guesses = --left->records;
}

bool pfc_repair_stack(pfc_repairer *repairer, const pfc_samples *samples, pfc_repaired_stack *stack)
{
    evidence left = evidence_of(samples);
    stack->addresses[0] = samples->entries[samples->count - 1] & ~UINT32_C(1);
    stack->count = 1;
    stack->has_chain = false;
    pfc_site site = pfc_site_at(&repairer->code, stack->addresses[0]);
    for (uint32_t callee = function_of(repairer, site); callee;) {
        bool has_chain = keeps_chain(repairer, callee);
        stack->has_chain |= has_chain;
        if (function_at(repairer, callee)->is_main ||
            stack->count > samples->header[PFC_SAMPLES_MAX_CALLERS])
            break;
        uint32_t at;
        if (!has_chain)
            at = take_guess(repairer, &left, callee, POSSIBLE);
        else if (stack->count == 1 && !has_frame_at(repairer, site))
            at = --left.guesses; /* LR. */
        else
            at = take_record(repairer, &left, callee);
        if (at == PFC_NONE) break;
        callee = link_at(repairer, left.entries[at], callee).caller;
        if (callee) stack->addresses[stack->count++] = left.entries[at] & ~(uint32_t)PFC_FROM_FRAME;
    }
    return !repairer->is_full;
}
