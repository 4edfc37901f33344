/* How text spells names, sites and keys. */
#include "base/print.h"
#include "base/scan.h"
#include "coding/md5.h"
#include "format/sample/text.h"

void pfc_sample_put_name(pfc_sink *out, const pfc_sample_profile *profile, uint32_t name)
{
    const pfc_sample_name *entry = name_at(profile, name);
    if (entry->text.data)
        pfc_put_bytes(out, entry->text);
    else
        pfc_put_decimal(out, entry->md5);
}

void pfc_sample_put_site(pfc_sink *out, pfc_sample_site site)
{
    pfc_put_decimal(out, site.offset);
    if (site.discriminator == 0) return;
    PFC_PUT(out, ".");
    pfc_put_decimal(out, site.discriminator);
}

void pfc_sample_put_key(pfc_sink *out, const pfc_sample_profile *profile, uint32_t node)
{
    pfc_sample_frames frames;
    pfc_sample_start_frames(&frames, profile, node, PFC_SAMPLE_MAX_DEPTH);
    for (const pfc_sample_node *frame; (frame = pfc_sample_next_frame(&frames)) != NULL;) {
        if (frame->parent != PFC_SAMPLE_ROOT) {
            PFC_PUT(out, ":");
            pfc_sample_put_site(out, frame->site);
            PFC_PUT(out, " @ ");
        }
        pfc_sample_put_name(out, profile, frame->name);
    }
}

void pfc_sample_put_run(pfc_sink *out, const pfc_sample_order *order, pfc_sample_run run)
{
    const uint32_t *ids = pfc_sample_arrange(order, run);
    for (uint32_t at = 0; at < run.count; at++) {
        PFC_PUT(out, " ");
        pfc_sample_put_name(out, order->profile, run.records[ids[at]].name);
        PFC_PUT(out, ":");
        pfc_put_decimal(out, run.records[ids[at]].count);
    }
}

/* No symbol starts with a digit, and one hash in four billion fits 32 bits. */
bool pfc_sample_parse_md5(pfc_bytes text, uint64_t *md5)
{
    return pfc_parse_number(text, 10, md5) && *md5 > UINT32_MAX && text.data[0] != '0';
}

uint32_t pfc_sample_name_id(pfc_sample_profile *profile, pfc_bytes text)
{
    uint64_t md5;
    if (!text.data) text = PFC_TEXT("");
    if (pfc_sample_parse_md5(text, &md5)) return pfc_sample_md5_id(profile, md5);
    return pfc_sample_intern_name(profile, (pfc_sample_name){pfc_md5(text), text});
}

bool pfc_sample_consume_site(pfc_bytes *text, pfc_sample_site *site)
{
    uint64_t offset, discriminator = 0;
    if (!pfc_consume_number(text, 10, &offset)) return false;
    if (pfc_consume(text, PFC_TEXT(".")) && !pfc_consume_number(text, 10, &discriminator))
        return false;
    *site = (pfc_sample_site){(uint32_t)offset, (uint32_t)discriminator};
    return (offset | discriminator) <= UINT32_MAX;
}

bool pfc_sample_split_frame(pfc_bytes *frame, pfc_sample_site *site)
{
    size_t start = frame->size;
    for (; start > 0; start--) {
        uint8_t c = frame->data[start - 1];
        if (!pfc_is_digit(c) && c != '.' && c != '-') break;
    }
    if (start == 0 || frame->data[start - 1] != ':') return false;
    pfc_bytes text = pfc_bytes_from(*frame, start);
    pfc_sample_site found;
    bool is_negative = pfc_consume(&text, PFC_TEXT("-"));
    if (!pfc_sample_consume_site(&text, &found) || text.size) return false;
    if (is_negative) found.offset = 0 - found.offset;
    *site = found;
    frame->size = start - 1;
    return true;
}

size_t pfc_sample_split_target(pfc_bytes list, uint64_t *count, pfc_bytes *rest)
{
    for (*rest = list; rest->size;) {
        pfc_split(rest, ':');
        size_t size = list.size - rest->size - 1;
        if (pfc_consume_number(rest, 10, count) && (rest->size == 0 || rest->data[0] == ' '))
            return size;
    }
    return 0;
}
