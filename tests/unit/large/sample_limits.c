/* The sample codecs and operations at their edges: cut files, full arenas, depth and crowds. */
#include "profcodec/sample.h"
#include "support/unit.h"

static uint64_t memories[3][1 << 20];
static uint8_t buffers[2][1 << 18];

#define NESTED                                                                               \
    "main:120:1\n 1: 50\n 2.1: 30 foo:20 bar:10\n 3: baz:40\n  1: 37\n  2: foo:3\n   1: 3\n" \
    "foo:7:7\n 1: 7\n"
#define CONTEXTS                                                                                 \
    "[main:2 @ foo]:90:9\n 1: 90 bar:1\n[main]:20:1\n 2: 20 foo:9\n[main:2 @ foo:1 @ bar]:2:1\n" \
    " 1: 2\n[other:1 @ bar]:1:1\n 1: 1\n"

#define EXTBINARY .format = PFC_FORMAT_SAMPLE_EXTBINARY

typedef struct rig {
    pfc_arena arena, scratch;
    pfc_sample_profile profile;
    pfc_error err;
} rig;

static void start_within(rig *self, size_t size, size_t scratch_size)
{
    self->arena = arena_over(memories[0], size);
    self->scratch = arena_over(memories[1], scratch_size);
    self->err = (pfc_error){0};
    pfc_sample_init(&self->profile, &self->arena);
}

static void start(rig *self)
{
    start_within(self, sizeof memories[0], sizeof memories[1]);
}

static pfc_status load(rig *self, pfc_bytes file)
{
    start(self);
    return pfc_sample_read(&self->profile, file, NULL, &self->scratch, &self->err);
}

/* Empty on failure. */
static pfc_bytes encode(rig *self, pfc_sample_encoding encoding, int buffer)
{
    pfc_sink out = SINK_IN(buffers[buffer]);
    pfc_status status =
        pfc_sample_write(&self->profile, &encoding, &self->scratch, &out, &self->err);
    return status == PFC_OK ? contents_of(&out) : TEXT("");
}

static pfc_bytes text_of(rig *self)
{
    return encode(self, (pfc_sample_encoding){.format = PFC_FORMAT_SAMPLE_TEXT}, 1);
}

static const struct variant {
    const char *text;
    pfc_sample_encoding encoding;
} variants[] = {
    {NESTED, {.format = PFC_FORMAT_SAMPLE_BINARY}},
    {NESTED, {EXTBINARY, .split = true}},
    {NESTED, {EXTBINARY, .compress = true}},
    {CONTEXTS, {EXTBINARY}},
};

TEST every_cut_is_refused(const struct variant *variant)
{
    rig self;
    ASSERT_STATUS(PFC_OK, load(&self, pfc_bytes_of(variant->text)));
    pfc_bytes file = encode(&self, variant->encoding, 0);
    ASSERT_STATUS(PFC_OK, load(&self, file));
    ASSERT_BYTES(pfc_bytes_of(variant->text), text_of(&self));
    for (size_t size = 1; size < file.size; size++) {
        ASSERT(load(&self, pfc_bytes_head(file, size)) != PFC_OK);
        ASSERT(self.err.offset <= size);
    }
    PASS();
}

TEST every_sink_failure_is_reported(const struct variant *variant)
{
    rig self;
    ASSERT_STATUS(PFC_OK, load(&self, pfc_bytes_of(variant->text)));
    for (size_t size = encode(&self, variant->encoding, 0).size; size-- > 0;) {
        size_t budget = size;
        pfc_sink out = sink_failing_after(&budget);
        pfc_error err = {0};
        ASSERT_STATUS(PFC_SINK_FAILED, pfc_sample_write(&self.profile, &variant->encoding,
                                                        &self.scratch, &out, &err));
    }
    PASS();
}

static const pfc_bytes *foo_as_bar(void *context, const pfc_sample_name *name)
{
    return pfc_bytes_equal(name->text, TEXT("foo")) ? context : NULL;
}

/* Runs every operation. Each passes on an earlier one's failure. */
static pfc_status run_all(rig *self, pfc_bytes file, pfc_sample_profile *other, pfc_sink *out)
{
    static const pfc_sample_encoding extbinary = {EXTBINARY};
    pfc_sample_profile *profile = &self->profile;
    pfc_arena *scratch = &self->scratch;
    pfc_sample_cold cold = {10, true, true, 1};
    pfc_sample_overlap overlap = {0};
    pfc_bytes bar = TEXT("bar");
    pfc_status status = pfc_sample_read(profile, file, NULL, scratch, &self->err);
    if (status == PFC_OK) status = pfc_sample_compare(profile, other, &overlap, scratch);
    if (status != PFC_OK) return status;
    if (pfc_sample_merge(profile, other, 2, scratch) ||
        pfc_sample_fold_cold(profile, &cold, scratch) || pfc_sample_mask(profile, 0, scratch) ||
        pfc_sample_nest(profile, true, scratch) ||
        pfc_sample_rename(profile, foo_as_bar, &bar, scratch) ||
        pfc_sample_flatten(profile, scratch) || pfc_sample_keep_hottest(profile, 2, scratch))
        return profile->status;
    return pfc_sample_write(profile, &extbinary, scratch, out, &self->err);
}

TEST any_arena_gives_the_same_file_or_none(const struct variant *variant)
{
    rig self;
    pfc_arena other_arena = ARENA_IN(memories[2]);
    pfc_sample_profile other;
    pfc_sample_init(&other, &other_arena);
    ASSERT_STATUS(PFC_OK, load(&self, pfc_bytes_of(variant->text)));
    pfc_bytes file = encode(&self, variant->encoding, 0);
    ASSERT_STATUS(PFC_OK, pfc_sample_read(&other, file, NULL, &self.scratch, &self.err));
    pfc_sink whole = SINK_IN(buffers[1]);
    start(&self);
    ASSERT_STATUS(PFC_OK, run_all(&self, file, &other, &whole));
    size_t peak = self.arena.peak, scratch_peak = self.scratch.peak;
    for (size_t size = 0; size <= peak + scratch_peak; size += 8) {
        uint8_t buffer[1024];
        pfc_sink out = SINK_IN(buffer);
        start_within(&self, size < peak ? size : peak, size < peak ? scratch_peak : size - peak);
        pfc_status status = run_all(&self, file, &other, &out);
        ASSERT(status == PFC_OK || status == PFC_NO_SPACE);
        ASSERT_BYTES(status == PFC_OK ? contents_of(&whole) : TEXT(""), contents_of(&out));
        ASSERT_EQ(0, self.scratch.used);
    }
    PASS();
}

static pfc_status look_up(rig *self, pfc_bytes file, pfc_bytes key, uint32_t *node)
{
    start(self);
    return pfc_sample_look_up(&self->profile, file, key, node, &self->scratch, &self->err);
}

TEST look_up_decodes_only_its_function(void)
{
    rig self;
    uint32_t node;
    ASSERT_STATUS(PFC_OK, load(&self, TEXT(CONTEXTS)));
    pfc_bytes file = encode(&self, (pfc_sample_encoding){EXTBINARY}, 0);
    ASSERT_STATUS(PFC_OK, look_up(&self, file, TEXT("[main:2 @ foo]"), &node));
    ASSERT_BYTES(TEXT("[main:2 @ foo]:90:9\n 1: 90 bar:1\n"), text_of(&self));
    ASSERT_STATUS(PFC_NOT_FOUND, look_up(&self, file, TEXT("[other]"), &node));
    ASSERT_STATUS(PFC_NOT_FOUND, look_up(&self, file, TEXT("bar"), &node));

    ASSERT_STATUS(PFC_OK, load(&self, TEXT(NESTED)));
    file = encode(&self, (pfc_sample_encoding){EXTBINARY, .split = true, .use_md5 = true}, 0);
    ASSERT_STATUS(PFC_OK, look_up(&self, file, TEXT("foo"), &node));
    ASSERT_BYTES(TEXT("foo:7:7\n 1: 7\n"), text_of(&self));
    ASSERT_STATUS(PFC_OK, look_up(&self, TEXT(NESTED), TEXT("main"), &node));
    ASSERT_EQ(120, pfc_sample_body_of(&self.profile, node)->total);
    PASS();
}

/* clang-format off */
static const uint8_t handmade[] = {
    0x84, 0xe4, 0xd0, 0xb1, 0xf4, 0xc9, 0x94, 0xa8, 0x53, 103, LE64(4),
    LE64(2), LE32(0), LE32(1), LE64(146), LE64(3),  /* Names, as ULEB128 hashes. */
    LE64(77), LE32(0), LE32(0), LE64(149), LE64(1), /* Of no known type. */
    LE64(4), LE32(0), LE32(0), LE64(160), LE64(5),  /* Offsets. */
    LE64(32), LE32(0), LE32(0), LE64(150), LE64(10),
    2, 11, 22,
    0xff,
    1, 0, 8, 0, 0,  2, 1, 9, 0, 0,                  /* 150: head, name, total, lines, inlinees */
    2, 0, 0, 1, 5,                                  /* 160: two pairs of name and offset */
};
/* clang-format on */

static pfc_status load_changed(rig *self, size_t at, uint8_t value)
{
    memcpy(buffers[0], handmade, sizeof handmade);
    buffers[0][at] = value;
    return load(self, (pfc_bytes){buffers[0], sizeof handmade});
}

TEST unknown_sections_are_skipped_and_indices_checked(void)
{
    rig self;
    ASSERT_STATUS(PFC_OK, load(&self, BYTES(handmade)));
    ASSERT_BYTES(TEXT("22:9:2\n11:8:1\n"), text_of(&self));
    ASSERT_STATUS(PFC_UNSUPPORTED, load_changed(&self, 9, 104));
    ASSERT_STATUS(PFC_MALFORMED, load_changed(&self, 151, 2));
    ASSERT_STATUS(PFC_MALFORMED, load_changed(&self, 160, 1));
    ASSERT_STATUS(PFC_MALFORMED, load_changed(&self, 164, 0));
    ASSERT_STATUS(PFC_MALFORMED, load_changed(&self, 164, 10));
    PASS();
}

TEST nesting_stops_at_the_stated_depth(bool as_context)
{
    rig self;
    start(&self);
    pfc_sample_site site = {1, 0};
    uint32_t name = pfc_sample_name_id(&self.profile, TEXT("f"));
    uint32_t node = pfc_sample_callee(&self.profile, PFC_SAMPLE_ROOT, site, name);
    for (int depth = 1; depth < PFC_SAMPLE_MAX_DEPTH; depth++)
        node =
            (as_context ? pfc_sample_callee : pfc_sample_inlinee)(&self.profile, node, site, name);
    pfc_sample_add_totals(&self.profile, node, 5, 0);
    ASSERT_STATUS(PFC_OK, load(&self, encode(&self, (pfc_sample_encoding){EXTBINARY}, 0)));
    if (as_context) ASSERT_STATUS(PFC_OK, load(&self, text_of(&self)));
    node = pfc_sample_node_count(&self.profile) - 1;
    ASSERT_EQ(PFC_SAMPLE_MAX_DEPTH, pfc_sample_node_at(&self.profile, node)->depth);
    ASSERT_EQ(5, pfc_sample_body_of(&self.profile, node)->total);
    ASSERT_EQ(PFC_SAMPLE_NONE, pfc_sample_inlinee(&self.profile, node, site, 0));
    ASSERT_STATUS(PFC_LIMIT, self.profile.status);
    PASS();
}

TEST lines_and_inlinees_add_up_in_any_order(void)
{
    enum { SITES = 3000 };
    static uint64_t expected[SITES];
    rig self;
    start(&self);
    pfc_sample_profile *profile = &self.profile;
    uint32_t top = pfc_sample_key_id(profile, TEXT("f")), state = 1;
    for (uint32_t turn = 0; turn < 4 * SITES; turn++) {
        pfc_sample_site site = {turn < SITES ? SITES - 1 - turn : random_below(&state, SITES), 0};
        expected[site.offset] += turn;
        pfc_sample_add_line(profile, top, site, turn);
        pfc_sample_add_totals(profile, pfc_sample_inlinee(profile, top, site, 0), turn, 0);
    }
    const pfc_sample_body *body = pfc_sample_body_of(profile, top);
    ASSERT_EQ(SITES, body->record_count);
    ASSERT_EQ(SITES + 2, pfc_sample_node_count(profile));
    for (uint32_t at = 0; at < SITES; at++) {
        uint32_t inlinee = pfc_sample_inlinee(profile, top, (pfc_sample_site){at, 0}, 0);
        ASSERT_EQ(expected[at], pfc_sample_body_of(profile, inlinee)->total);
        ASSERT_EQ(expected[at], body->records[at].count);
    }
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    for (size_t at = 0; at < PFC_COUNT(variants); at++) {
        RUN_TEST1(every_cut_is_refused, &variants[at]);
        RUN_TEST1(every_sink_failure_is_reported, &variants[at]);
        RUN_TEST1(any_arena_gives_the_same_file_or_none, &variants[at]);
    }
    RUN_TEST(look_up_decodes_only_its_function);
    RUN_TEST(unknown_sections_are_skipped_and_indices_checked);
    RUN_TEST1(nesting_stops_at_the_stated_depth, false);
    RUN_TEST1(nesting_stops_at_the_stated_depth, true);
    RUN_TEST(lines_and_inlinees_add_up_in_any_order);
    GREATEST_MAIN_END();
}
