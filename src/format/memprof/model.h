/* What a builder holds, and adding to it by id. Functions that return an id return PFC_NONE when
 * there is no room, and take PFC_NONE for one, so a chain of calls needs one check. */
#ifndef PFC_FORMAT_MEMPROF_MODEL_H
#define PFC_FORMAT_MEMPROF_MODEL_H

#include "base/paths.h"
#include "format/memprof/layout.h"
#include "profcodec/memprof_build.h"

typedef enum pfc_site_kind { PFC_ALLOCATION, PFC_CALL, PFC_SITE_KINDS } pfc_site_kind;

/* Sites are linked by id + 1, and 0 ends a list. */
typedef struct pfc_built_record {
    uint64_t function;
    uint32_t first[PFC_SITE_KINDS], last[PFC_SITE_KINDS];
} pfc_built_record;

/* A frame as files store it, padded with zeros to be a key. */
typedef struct pfc_built_frame {
    uint8_t bytes[PFC_FRAME_SIZE + 3];
} pfc_built_frame;

/* A stack is a path of frame ids whose root is the outermost caller, so its last label is the leaf.
 * There may be frames and paths that no site uses. */
typedef struct pfc_built_site {
    uint32_t kind : 1, record : 31;
    uint32_t next, stack;
    uint32_t values_at;
    union {
        /* An allocation site has a value for each of these, in order: the default four and more. */
        pfc_memprof_schema schema;
        uint32_t callee_count;
    };
} pfc_built_site;

static inline pfc_built_record *pfc_builder_record_at(const pfc_memprof_builder *builder,
                                                      uint32_t id)
{
    return &PFC_ITEMS(builder->records.array, pfc_built_record)[id];
}

static inline const uint8_t *pfc_builder_frame_at(const pfc_memprof_builder *builder, uint32_t id)
{
    return PFC_ITEMS(builder->frames.array, pfc_built_frame)[id].bytes;
}

/* The site that a link names, or NULL. */
PFC_APART inline pfc_built_site *pfc_builder_follow(const pfc_memprof_builder *builder,
                                                    uint32_t link)
{
    return link ? &PFC_ITEMS(builder->sites, pfc_built_site)[link - 1] : NULL;
}

#define PFC_EACH_SITE(site, builder, record, kind)                                          \
    for (const pfc_built_site *(site) = pfc_builder_follow(builder, (record)->first[kind]); \
         (site); (site) = pfc_builder_follow(builder, (site)->next))

/* A site's fields or callees. It must have at least one. */
static inline uint64_t *pfc_builder_values(const pfc_memprof_builder *builder,
                                           const pfc_built_site *site)
{
    return &PFC_ITEMS(builder->values, uint64_t)[site->values_at];
}

/* How many fields a schema has. */
uint32_t pfc_builder_count_fields(pfc_memprof_schema schema);

/* Where an allocation site keeps one of its fields. */
uint64_t *pfc_builder_field(const pfc_memprof_builder *builder, const pfc_built_site *site,
                            pfc_memprof_field field);

void pfc_builder_get_info(const pfc_memprof_builder *builder, const pfc_built_site *site,
                          pfc_memprof_info *info);

/* Records, frames and stacks are written in the order in which they were first added, which is what
 * makes a file byte-identical to LLVM's. */
PFC_MUST_USE uint32_t pfc_builder_add_record(pfc_memprof_builder *builder, uint64_t function);
PFC_MUST_USE uint32_t pfc_builder_add_frame(pfc_memprof_builder *builder,
                                            const pfc_memprof_frame *frame);

/* The stack of `count` frames, leaf first, called from `callers`, which may be PFC_ROOT. The caller
 * keeps it within PFC_MEMPROF_MAX_DEPTH. */
PFC_MUST_USE uint32_t pfc_builder_add_stack(pfc_memprof_builder *builder, uint32_t callers,
                                            const uint32_t *frame_ids, size_t count);
PFC_MUST_USE uint32_t pfc_builder_add_frames(pfc_memprof_builder *builder,
                                             const pfc_memprof_frame *frames, size_t count);

/* Each appends a site to a function's record, which is made if need be, and returns its id. */
PFC_MUST_USE uint32_t pfc_builder_add_allocation(pfc_memprof_builder *builder, uint64_t function,
                                                 uint32_t stack, const pfc_memprof_info *info);
PFC_MUST_USE uint32_t pfc_builder_add_call(pfc_memprof_builder *builder, uint64_t function,
                                           uint32_t stack, const uint64_t *callees, size_t count);

/* The same for an unlinked site that pfc_builder_set_info has filled in. Copies share values. */
PFC_MUST_USE uint32_t pfc_builder_add_copy(pfc_memprof_builder *builder, uint64_t function,
                                           const pfc_built_site *site);

/* Whether a user's allocation site can be held. A clamped count would inflate its means. */
static inline bool pfc_builder_admits(size_t depth, const pfc_memprof_info *info)
{
    return depth <= PFC_MEMPROF_MAX_DEPTH && info->values[PFC_MEMPROF_ALLOC_COUNT] <= UINT32_MAX;
}

/* Replaces an allocation site's info block with one that has at least its fields. */
PFC_MUST_USE bool pfc_builder_set_info(pfc_memprof_builder *builder, pfc_built_site *site,
                                       const pfc_memprof_info *info);

/* For each path, in the builder's scratch arena, a hash of its frames that ignores which are
 * inlined, as compilers do when they tell contexts apart. It is the same on every target. */
PFC_MUST_USE uint64_t *pfc_builder_hash_contexts(const pfc_memprof_builder *builder, uint64_t seed);

/* Counts each allocation context once, by the first of its sites. `context_of` maps every path to
 * the lowest one that is the same context, or is NULL if all differ. */
PFC_MUST_USE bool pfc_builder_summarize(const pfc_memprof_builder *builder,
                                        const uint32_t *context_of, pfc_memprof_summary *summary);

#endif
