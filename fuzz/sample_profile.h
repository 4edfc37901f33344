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

static void require_round_trip(pfc_sample_profile *profile, const pfc_sample_encoding *encoding)
{
    pfc_bytes file = encode(profile, encoding, 0);
    pfc_sample_profile copy;
    pfc_error err = {0};
    /* Names can make text look like another format. */
    if (file.size == 0 || pfc_detect(file) != encoding->format) return;
    REQUIRE(read_into(&copy, 1, file, &err));
    pfc_sample_overlap overlap = {0};
    if (pfc_sample_compare(profile, &copy, &overlap, fresh_arena(2)) != PFC_OK) return;
    REQUIRE(overlap.functions.both == overlap.functions.either);
    REQUIRE(overlap.program.samples.both == overlap.program.samples.either);
    REQUIRE(overlap.program.base_only == 0 && overlap.program.test_only == 0);
    if (encoding->use_md5 || copy.is_probe_based != profile->is_probe_based) return;
    if (encoding->format == PFC_FORMAT_SAMPLE_TEXT)
        REQUIRE(pfc_bytes_equal(file, encode(&copy, encoding, 1)));
}

static pfc_status reshape(pfc_sample_profile *profile, pfc_bytes input, size_t choice)
{
    pfc_sample_cold cold = {100, true, choice & 1, 1 + (choice >> 1 & 1)};
    pfc_sample_profile copy;
    pfc_error err = {0};
    switch (choice % 5) {
    case 0: return pfc_sample_fold_cold(profile, &cold, fresh_arena(2));
    case 1: return pfc_sample_nest(profile, choice & 1, fresh_arena(2));
    case 2: return pfc_sample_flatten(profile, fresh_arena(2));
    case 3: return pfc_sample_mask(profile, 1, fresh_arena(2));
    default:
        REQUIRE(read_into(&copy, 1, input, &err));
        return pfc_sample_merge(profile, &copy, 3, fresh_arena(2));
    }
}

static void examine(pfc_bytes input)
{
    static const pfc_sample_encoding encodings[] = {
        {.format = PFC_FORMAT_SAMPLE_TEXT},
        {.format = PFC_FORMAT_SAMPLE_BINARY},
        {.format = PFC_FORMAT_SAMPLE_EXTBINARY},
        {.format = PFC_FORMAT_SAMPLE_EXTBINARY, .split = true, .use_md5 = true},
    };
    pfc_sample_profile profile;
    pfc_error err = {0};
    bool is_sound = read_into(&profile, 0, input, &err);
    require_explained(&err, input.size);
    if (!is_sound) return;
    for (size_t at = 0; at < PFC_COUNT(encodings); at++)
        require_round_trip(&profile, &encodings[at]);
    pfc_status status = reshape(&profile, input, input.size);
    REQUIRE(status == PFC_OK || status == PFC_NO_SPACE);
    if (status == PFC_OK) require_round_trip(&profile, &encodings[2]);
}

#endif
