/* The sample codecs and operations at their edges: damage, depth, crowds and vast counts. */
#include "base/print.h"
#include "profcodec/sample.h"
#include "support/unit.h"

static uint64_t memories[2][1 << 20];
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

static void start(rig *self)
{
    self->arena = ARENA_IN(memories[0]);
    self->scratch = ARENA_IN(memories[1]);
    self->err = (pfc_error){0};
    pfc_sample_init(&self->profile, &self->arena);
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

TEST look_up_finds_the_names_and_metadata_that_it_needs(void)
{
#define WANTED "b:9:1\n 1: 4 c:3 a:1\n 2: d:5\n  1: 5\n  !CFGChecksum: 8\n !CFGChecksum: 7\n"
    rig self;
    uint32_t node;
    ASSERT_STATUS(PFC_OK, load(&self, TEXT("a:2:1\n 1: e:2\n  1: 2 f:1\n  !CFGChecksum: 6\n"
                                           " !CFGChecksum: 5\n" WANTED)));
    pfc_bytes file = encode(&self, (pfc_sample_encoding){EXTBINARY}, 0);
    ASSERT_STATUS(PFC_OK, look_up(&self, file, TEXT("b"), &node));
    ASSERT_BYTES(TEXT(WANTED), text_of(&self));
    /* The low half of the MD5 of "b". */
    ASSERT_STATUS(PFC_OK, look_up(&self, file, TEXT("17019013823989803922"), &node));
    ASSERT_BYTES(TEXT(WANTED), text_of(&self));
    ASSERT_STATUS(PFC_NOT_FOUND, look_up(&self, file, TEXT("e"), &node));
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

/* Sections of one type, each with a few bytes that claim to inflate to `plain`. */
static pfc_status load_sections(rig *self, uint32_t count, uint32_t type, uint32_t plain)
{
    enum { MAGIC_AND_VERSION = 10, ENTRY = 32, PAYLOAD = 16384 };
    pfc_sink out = SINK_IN(buffers[0]);
    size_t start = MAGIC_AND_VERSION + 8 + (size_t)count * ENTRY;
    pfc_put(&out, handmade, MAGIC_AND_VERSION);
    pfc_put_u64(&out, count);
    for (size_t at = 0; at < count; at++) {
        const uint8_t entry[] = {LE64(type), LE64(1), LE64(start + at * PAYLOAD), LE64(PAYLOAD)};
        pfc_put_bytes(&out, BYTES(entry));
    }
    for (size_t at = 1; at <= count; at++) {
        pfc_put_uleb(&out, plain);
        pfc_put_uleb(&out, PAYLOAD - 8);
        pfc_put_spaces(&out, start + at * PAYLOAD - out.used);
    }
    return load(self, contents_of(&out));
}

TEST sections_cannot_multiply_the_work(void)
{
    enum { NAMES = 2 };
    rig self;
    ASSERT_STATUS(PFC_LIMIT, load_sections(&self, 2, NAMES, 17 << 20));
    ASSERT(self.scratch.peak < 4096);
    ASSERT_STATUS(PFC_MALFORMED, load_sections(&self, 3, NAMES, 1));
    ASSERT_BYTES(TEXT("name table"), self.err.subject);
    PASS();
}

TEST sums_past_64_bits_do_not_wrap(void)
{
    rig self;
    pfc_sample_summary summary;
    /* The lines are 4/9, 3/9 and 2/9 of 9 * 2^61. */
    ASSERT_STATUS(PFC_OK,
                  load(&self, TEXT("f:1:1\n 1: 9223372036854775808\n 2: 6917529027641081856\n"
                                   " 3: 4611686018427387904\n")));
    ASSERT_STATUS(PFC_OK, pfc_sample_summarize(&self.profile, true, &summary, &self.scratch));
    ASSERT_EQ(UINT64_MAX, summary.total);
    ASSERT_EQ(UINT64_C(4) << 61, pfc_sample_threshold(&summary, 400000));
    ASSERT_EQ(UINT64_C(3) << 61, pfc_sample_threshold(&summary, 700000));
    ASSERT_EQ(UINT64_C(2) << 61, pfc_sample_threshold(&summary, 800000));
    ASSERT_EQ(0, pfc_sample_threshold(&summary, 1000000));
    pfc_sample_overlap overlap = {0};
    ASSERT_STATUS(PFC_LIMIT,
                  pfc_sample_compare(&self.profile, &self.profile, &overlap, &self.scratch));
    PASS();
}

TEST an_offset_past_16_bits_is_not_written(pfc_format format)
{
    rig self;
    start(&self);
    uint32_t node = pfc_sample_key_id(&self.profile, TEXT("f"));
    pfc_sample_add_line(&self.profile, node, (pfc_sample_site){65536, 0}, 1);
    ASSERT_EQ(0, encode(&self, (pfc_sample_encoding){.format = format}, 0).size);
    ASSERT_STATUS(PFC_UNSUPPORTED, self.err.status);
    PASS();
}

TEST built_vtables_add_up_and_follow_their_line(void)
{
    rig self;
    start(&self);
    pfc_sample_profile *profile = &self.profile;
    pfc_sample_site site = {2, 1};
    uint32_t node = pfc_sample_key_id(profile, TEXT("f"));
    pfc_sample_add_vtable(profile, node, site, pfc_sample_name_id(profile, TEXT("B")), 4);
    pfc_sample_add_vtable(profile, node, site, pfc_sample_name_id(profile, TEXT("A")), 1);
    pfc_sample_add_vtable(profile, node, site, pfc_sample_name_id(profile, TEXT("A")), 2);
    pfc_sample_add_line(profile, node, site, 7);
    ASSERT_BYTES(TEXT("f:0:0\n 2.1: 7\n 2.1: vtables A:3 B:4 \n"), text_of(&self));
    PASS();
}

TEST the_first_fault_in_text_is_the_one_told(void)
{
    rig self;
    ASSERT_STATUS(PFC_MALFORMED, load(&self, TEXT("f:1:1\n !Other\n 1: x\n")));
    ASSERT_BYTES(TEXT("!Other"), self.err.subject);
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
    RUN_TEST(look_up_decodes_only_its_function);
    RUN_TEST(look_up_finds_the_names_and_metadata_that_it_needs);
    RUN_TEST(unknown_sections_are_skipped_and_indices_checked);
    RUN_TEST(sections_cannot_multiply_the_work);
    RUN_TEST(sums_past_64_bits_do_not_wrap);
    RUN_TEST1(an_offset_past_16_bits_is_not_written, PFC_FORMAT_SAMPLE_TEXT);
    RUN_TEST1(an_offset_past_16_bits_is_not_written, PFC_FORMAT_SAMPLE_EXTBINARY);
    RUN_TEST(built_vtables_add_up_and_follow_their_line);
    RUN_TEST(the_first_fault_in_text_is_the_one_told);
    RUN_TEST1(nesting_stops_at_the_stated_depth, false);
    RUN_TEST1(nesting_stops_at_the_stated_depth, true);
    RUN_TEST(lines_and_inlinees_add_up_in_any_order);
    GREATEST_MAIN_END();
}
