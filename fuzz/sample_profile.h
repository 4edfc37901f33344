/* What is asked of any sample profile that can be read: it survives each format that takes it, it
 * equals itself, and no operation stumbles over it. */
#ifndef FUZZ_SAMPLE_PROFILE_H
#define FUZZ_SAMPLE_PROFILE_H

#include "harness.h"
#include "profcodec/sample.h"

static bool read_into(pfc_sample_profile *profile, int arena, pfc_bytes file, pfc_error *err)
{
    pfc_sample_init(profile, fresh_arena(arena));
    return pfc_sample_read(profile, file, NULL, fresh_arena(2), err) == PFC_OK;
}

/* Empty if the format cannot hold the profile. */
static pfc_bytes encode(pfc_sample_profile *profile, const pfc_sample_encoding *encoding, int sink)
{
    pfc_error err = {0};
    pfc_sink out = fresh_sink(sink);
    pfc_status status = pfc_sample_write(profile, encoding, fresh_arena(2), &out, &err);
    REQUIRE(status == PFC_OK || status == PFC_NO_SPACE || (status == PFC_UNSUPPORTED && !out.used));
    return status == PFC_OK ? contents_of(&out) : PFC_TEXT("");
}

static void require_same_lines(pfc_sample_profile *profile, pfc_sample_profile *copy)
{
    pfc_sample_overlap overlap = {0};
    if (pfc_sample_compare(profile, copy, &overlap, fresh_arena(2)) != PFC_OK) return;
    REQUIRE(overlap.functions.both == overlap.functions.either);
    REQUIRE(overlap.program.samples.both == overlap.program.samples.either);
    REQUIRE(overlap.program.base_only == 0 && overlap.program.test_only == 0);
}

static void require_round_trip(pfc_sample_profile *profile, const pfc_sample_encoding *encoding)
{
    pfc_bytes file = encode(profile, encoding, 0);
    pfc_sample_profile copy;
    pfc_error err = {0};
    /* Names can make text look like another format. */
    if (file.size == 0 || pfc_detect(file) != encoding->format) return;
    REQUIRE(read_into(&copy, 1, file, &err));
    require_same_lines(profile, &copy);
    if (encoding->use_md5 || copy.is_probe_based != profile->is_probe_based) return;
    if (encoding->format == PFC_FORMAT_SAMPLE_TEXT)
        REQUIRE(pfc_bytes_equal(file, encode(&copy, encoding, 1)));
}

/* Reading only the lines, or only one function, agrees with reading it all. */
static void require_parts(pfc_sample_profile *profile, pfc_bytes input)
{
    pfc_sample_profile part;
    pfc_error err = {0};
    pfc_sample_init(&part, fresh_arena(1));
    part.reads_only_lines = true;
    pfc_status status = pfc_sample_read(&part, input, NULL, fresh_arena(2), &err);
    REQUIRE(status == PFC_OK || status == PFC_NO_SPACE);
    if (status == PFC_OK) require_same_lines(profile, &part);

    pfc_bytes key = profile->has_contexts ? PFC_TEXT("[run:3 @ choose]") : PFC_TEXT("run");
    uint32_t node = pfc_sample_key_id(profile, key), found;
    if (node == PFC_SAMPLE_NONE) return;
    const pfc_sample_body *body = pfc_sample_body_of(profile, node);
    pfc_sample_init(&part, fresh_arena(1));
    err = (pfc_error){0};
    status = pfc_sample_look_up(&part, input, key, &found, fresh_arena(2), &err);
    REQUIRE(status == (body ? PFC_OK : PFC_NOT_FOUND) || status == PFC_NO_SPACE);
    if (status == PFC_OK) REQUIRE(pfc_sample_body_of(&part, found)->total == body->total);
}

static const pfc_bytes *rename_some(void *text, const pfc_sample_name *name)
{
    return name->md5 & 1 ? text : NULL;
}

static pfc_status reshape(pfc_sample_profile *profile, size_t choice)
{
    enum { WAYS = 6 };
    size_t detail = choice / WAYS;
    pfc_sample_cold cold = {100, true, detail & 1, 1 + (detail >> 1 & 1)};
    pfc_bytes name = PFC_TEXT("run");
    switch (choice % WAYS) {
    case 0: return pfc_sample_fold_cold(profile, &cold, fresh_arena(2));
    case 1: return pfc_sample_nest(profile, detail & 1, fresh_arena(2));
    case 2: return pfc_sample_flatten(profile, fresh_arena(2));
    case 3: return pfc_sample_mask(profile, 1, fresh_arena(2));
    case 4: return pfc_sample_rename(profile, rename_some, &name, fresh_arena(2));
    default: return pfc_sample_keep_hottest(profile, 2, fresh_arena(2));
    }
}

/* The input's size picks the variations. */
static void examine(pfc_bytes input)
{
    static const pfc_sample_encoding encodings[] = {
        {.format = PFC_FORMAT_SAMPLE_TEXT},
        {.format = PFC_FORMAT_SAMPLE_TEXT, .split = true},
        {.format = PFC_FORMAT_SAMPLE_BINARY},
        {.format = PFC_FORMAT_SAMPLE_EXTBINARY},
        {.format = PFC_FORMAT_SAMPLE_EXTBINARY, .llvm = 13},
        {.format = PFC_FORMAT_SAMPLE_EXTBINARY, .split = true, .use_md5 = true},
        {.format = PFC_FORMAT_SAMPLE_EXTBINARY, .compress = true},
    };
    pfc_sample_profile profile, sum;
    pfc_error err = {0};
    bool is_sound = read_into(&profile, 0, input, &err);
    require_explained(&err, input.size);
    if (!is_sound) return;
    require_round_trip(&profile, &encodings[input.size % PFC_COUNT(encodings)]);
    require_parts(&profile, input);

    pfc_sample_init(&sum, fresh_arena(3));
    pfc_status status = pfc_sample_merge(&sum, &profile, 1, fresh_arena(2));
    if (status == PFC_OK) require_same_lines(&profile, &sum);
    if (status == PFC_OK) status = pfc_sample_merge(&sum, &profile, 3, fresh_arena(2));
    if (status == PFC_OK) status = reshape(&sum, input.size);
    REQUIRE(status == PFC_OK || status == PFC_NO_SPACE);
    if (status == PFC_OK) require_round_trip(&sum, &encodings[input.size % 5 ? 3 : 0]);
}

#endif
