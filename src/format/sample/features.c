#include "format/sample/features.h"

#include "base/cursor.h"

/* A flag that only extbinary has is left out of the other formats, which ANY release then reads. */
enum { ANY = 8, NEVER = UINT8_MAX };

static const struct {
    const char *name;
    uint8_t text, binary, extbinary;
} table[PFC_SAMPLE_FEATURES] = {
    [PFC_USES_FORMAT] = {"the extbinary format", ANY, ANY, 10},
    [PFC_USES_CONTEXT_TABLE] = {"a table of contexts", NEVER, NEVER, 14},
    [PFC_USES_CONTEXTS] = {"calling contexts", 12, NEVER, 14},
    [PFC_USES_PROBES] = {"pseudo-probe checksums", 12, NEVER, 14},
    [PFC_USES_ATTRIBUTES] = {"attributes", 13, NEVER, 14},
    [PFC_USES_INLINEE_METADATA] = {"inlinees' checksums and attributes", 14, NEVER, 14},
    [PFC_USES_VTABLES] = {"vtable counts", 22, NEVER, 22},
    [PFC_USES_SPLIT] = {"a split layout", 20, NEVER, 10},
    [PFC_USES_MD5] = {"MD5 names", ANY, NEVER, 12},
    [PFC_USES_COMPRESSION] = {"compressed sections", NEVER, NEVER, 11},
    [PFC_USES_PARTIAL] = {"a partial profile", ANY, ANY, 11},
    [PFC_USES_FLOW] = {"flow-sensitive discriminators", ANY, ANY, 13},
};

static unsigned since(pfc_format format, pfc_sample_feature feature)
{
    if (format == PFC_FORMAT_SAMPLE_EXTBINARY) return table[feature].extbinary;
    return format == PFC_FORMAT_SAMPLE_BINARY ? table[feature].binary : table[feature].text;
}

static pfc_sample_feature newest(pfc_format format, uint32_t features)
{
    pfc_sample_feature found = PFC_USES_FORMAT;
    for (pfc_sample_feature feature = found; feature < PFC_SAMPLE_FEATURES; feature++)
        if (has_feature(features, feature) && since(format, feature) > since(format, found))
            found = feature;
    return found;
}

uint32_t pfc_sample_features_of(const pfc_sample_profile *profile)
{
    return feature_if(profile->has_contexts, PFC_USES_CONTEXTS) |
           feature_if(profile->is_probe_based, PFC_USES_PROBES) |
           feature_if(profile->is_partial, PFC_USES_PARTIAL) |
           feature_if(profile->is_flow_sensitive, PFC_USES_FLOW);
}

bool pfc_sample_llvm_reads(unsigned llvm, pfc_format format, pfc_sample_feature feature)
{
    unsigned needed = since(format, feature);
    return needed != NEVER && (llvm == 0 || llvm >= needed);
}

unsigned pfc_sample_oldest_llvm(pfc_format format, uint32_t features)
{
    return since(format, newest(format, features));
}

pfc_status pfc_sample_check_features(pfc_format format, uint32_t features, unsigned llvm,
                                     pfc_error *err)
{
    pfc_cursor nowhere = pfc_cursor_over((pfc_bytes){0}, NULL, err);
    pfc_sample_feature feature = newest(format, features);
    unsigned needed = since(format, feature);
    if (!pfc_ok(&nowhere) || pfc_sample_llvm_reads(llvm, format, feature)) return err->status;
    pfc_fail_with(&nowhere, PFC_UNSUPPORTED,
                  needed == NEVER ? "this format cannot hold {s}; extbinary can"
                                  : "LLVM {} cannot read {s}; that takes LLVM {}",
                  llvm, needed);
    err->subject = pfc_bytes_of(table[feature].name);
    return err->status;
}
