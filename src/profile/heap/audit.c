/* A summary counts each stack once, by the site that its writer met first. Sites with one stack may
 * differ, and a file does not keep their order, so any of them will do. */
#include "profile/heap/audit.h"

#include "base/arithmetic.h"
#include "format/memprof/model.h"
#include "format/memprof/read.h"

enum { CLASSES = 3 };

/* What the allocation sites of one stack are. */
typedef struct context {
    uint8_t classes;         /* A bit for each. */
    bool fits_any, fits_own; /* One is no larger than the stored size for any class, or its own. */
} context;

typedef struct verdict {
    uint64_t contexts;
    bool is_possible, has_default_classes;
} verdict;

static verdict judge(const pfc_memprof_builder *loaded, const pfc_memprof_summary *stored,
                     context *contexts)
{
    const uint64_t *largest = stored->largest_size;
    uint64_t bound = pfc_max(pfc_max(largest[0], largest[1]), largest[2]);
    uint8_t found_as[CLASSES] = {0}; /* The classes of the sites that have each stored size. */
    for (uint32_t link = 1; link <= loaded->sites.count; link++) {
        const pfc_built_site *site = pfc_builder_follow(loaded, link);
        if (site->kind != PFC_ALLOCATION) continue;
        pfc_memprof_info info;
        pfc_builder_get_info(loaded, site, &info);
        pfc_memprof_class class = pfc_memprof_classify(&info, &pfc_memprof_default_thresholds);
        uint64_t size = info.values[PFC_MEMPROF_TOTAL_SIZE];
        uint8_t bit = (uint8_t)(1 << class);
        contexts[site->stack].classes |= bit;
        contexts[site->stack].fits_any |= size <= bound;
        contexts[site->stack].fits_own |= size <= largest[class];
        for (int i = 0; i < CLASSES; i++)
            if (size == largest[i]) found_as[i] |= bit;
    }

    verdict result = {0, true, true};
    uint64_t certain[CLASSES] = {0};
    for (const context *each = contexts; each <= contexts + loaded->stacks.array.count; each++) {
        if (!each->classes) continue;
        result.contexts++;
        result.is_possible &= each->fits_any;
        result.has_default_classes &= each->fits_own;
        for (int i = 0; i < CLASSES; i++) certain[i] += each->classes == 1 << i;
    }
    for (int i = 0; i < CLASSES; i++) {
        uint64_t count = stored->contexts[i];
        result.is_possible &= count <= result.contexts && (count ? found_as[i] : largest[i] == 0);
        result.has_default_classes &= count >= certain[i] && (!count || found_as[i] >> i & 1);
    }
    return result;
}

bool pfc_heap_audit_summary(const pfc_memprof *profile, const pfc_memprof_builder *loaded,
                            pfc_error *err)
{
    if (!profile->has_extras) return true;
    pfc_cursor in = pfc_memprof_cursor(profile, profile->summary, err);
    pfc_memprof_summary stored;
    if (!pfc_memprof_read_summary(profile, &stored)) {
        pfc_fail(&in, PFC_MALFORMED, "the summary has too few fields");
        return false;
    }
    pfc_mark mark = pfc_arena_mark(loaded->scratch);
    context *contexts = PFC_NEW(loaded->scratch, context, (size_t)loaded->stacks.array.count + 1);
    if (!contexts) {
        pfc_fail(&in, PFC_NO_SPACE, NULL);
        return false;
    }
    verdict found = judge(loaded, &stored, contexts);
    pfc_arena_rewind(loaded->scratch, mark);

    uint64_t total = stored.contexts[0] + stored.contexts[1] + stored.contexts[2];
    if (total != found.contexts)
        pfc_fail_with(&in, PFC_MALFORMED, "the summary counts {} contexts but the records hold {}",
                      total, found.contexts);
    /* The writer may have known fields that it left out. */
    if (~profile->schema & PFC_MEMPROF_DEFAULT_SCHEMA) return pfc_ok(&in);
    if (!found.is_possible)
        pfc_fail(&in, PFC_MALFORMED, "the summary's classes or sizes are not those of the records");
    return pfc_ok(&in) && found.has_default_classes;
}
