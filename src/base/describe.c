#include "base/print.h"

/* A damaged file can make a name as long as itself. */
enum { LONGEST_SUBJECT = 200 };

const char *pfc_status_text(pfc_status status)
{
    switch (status) {
    case PFC_OK: return "ok";
    case PFC_NOT_FOUND: return "not found";
    case PFC_TRUNCATED: return "truncated";
    case PFC_MALFORMED: return "malformed";
    case PFC_UNSUPPORTED: return "unsupported";
    case PFC_MISMATCH: return "mismatch";
    case PFC_LIMIT: return "over a limit";
    case PFC_NO_SPACE: return "out of memory";
    case PFC_SINK_FAILED: return "write failed";
    case PFC_INVALID: return "invalid argument";
    }
    return "unknown status";
}

static void put_subject(pfc_sink *out, pfc_bytes subject)
{
    bool cut = subject.size > LONGEST_SUBJECT;
    pfc_put_printable(out, cut ? pfc_bytes_head(subject, LONGEST_SUBJECT) : subject);
    if (cut) PFC_PUT(out, "...");
}

static void put_filled_in(pfc_sink *out, const char *pattern, const pfc_error *err)
{
    size_t numbers = 0;
    for (pfc_bytes rest = pfc_bytes_of(pattern); rest.size;) {
        if (numbers < PFC_COUNT(err->numbers) && pfc_consume(&rest, PFC_TEXT("{}"))) {
            pfc_put_decimal(out, err->numbers[numbers++]);
        } else if (numbers < PFC_COUNT(err->numbers) && pfc_consume(&rest, PFC_TEXT("{x}"))) {
            PFC_PUT(out, "0x");
            pfc_put_hex(out, err->numbers[numbers++], 1);
        } else if (pfc_consume(&rest, PFC_TEXT("{s}"))) {
            put_subject(out, err->subject);
        } else {
            pfc_put_u8(out, rest.data[0]);
            rest = pfc_bytes_from(rest, 1);
        }
    }
}

void pfc_error_describe(const pfc_error *err, pfc_sink *out)
{
    if (err->section) {
        pfc_put_text(out, err->section);
        PFC_PUT(out, ": ");
    }
    if (err->status == PFC_TRUNCATED) PFC_PUT(out, "truncated: ");
    put_filled_in(out, err->what ? err->what : pfc_status_text(err->status), err);
    if (err->status == PFC_TRUNCATED && err->numbers[0])
        put_filled_in(out, " (expected {} more bytes, found {})", err);
}
