/* Each frame is an <svg> of its own, which clips its label, and is placed in percent, so that the
 * script that zooms has two attributes to set. */
#include "base/arithmetic.h"
#include "base/print.h"
#include "base/scan.h"
#include "format/export/export.h"

/* In pixels. */
enum { WIDTH = 1200, MARGIN = 10, TOP = 56, ROW = 20, STRIP = 3, NARROWEST_LABEL = 24 };
/* The narrowest frame is half a pixel. */
enum { FINEST_SHARE = 2 * WIDTH };
enum { THOUSANDTHS_OF_ALL = 100 * 1000 };

static const char style[] =
    "<style>\n"
    "text { font: 12px sans-serif; fill: #1c1c1c; pointer-events: none }\n"
    ".title { font-size: 16px; font-weight: 600 }\n"
    "#frames title + rect { stroke: #fff; stroke-width: .6; cursor: pointer }\n"
    "#frames svg:hover { opacity: .75 }\n"
    ".warm { fill: #f9b469 } .warm1 { fill: #f7a660 } .warm2 { fill: #fbc77f }\n"
    ".warm3 { fill: #f59c74 } .cold { fill: #8dc2f0 } .fold { fill: #d8d8d8 }\n"
    "</style>\n";

/* It reads names only as text. */
static const char script[] =
    "<script><![CDATA[\n"
    "const frames = [...document.querySelectorAll('#frames > svg')].map(node => ({\n"
    "  node, x: parseFloat(node.getAttribute('x')), width: parseFloat(node.getAttribute('width'))\n"
    "}));\n"
    "for (const to of frames) to.node.onclick = () => {\n"
    "  for (const {node, x, width} of frames) {\n"
    "    const left = Math.max(x - to.x, 0) / to.width;\n"
    "    const share = Math.min(x + width - to.x, to.width) / to.width - left;\n"
    "    node.style.display = share * to.width < 0.005 ? 'none' : '';\n"
    "    node.setAttribute('x', 100 * left + '%');\n"
    "    node.setAttribute('width', 100 * Math.max(share, 0) + '%');\n"
    "    node.lastChild.textContent = share < 0.02 ? '' : "
    "node.firstChild.textContent.split('\\n')[0];\n"
    "  }\n"
    "};\n"
    "]]></script>\n";

typedef struct picture {
    const pfc_call_tree *tree;
    pfc_flame_view view;
    pfc_sink *out;
    uint64_t whole;
    pfc_flame_limits limits;
    uint32_t rows;
} picture;

/* ---- Text ---- */

/* `text` is one of the tree's strings, so U+FFFE and U+FFFF are all that XML forbids in it. */
static void put_escaped(pfc_sink *out, pfc_bytes text)
{
    uint32_t code;
    for (size_t at = 0, size; at < text.size; at += size) {
        if (at >= PFC_SVG_LONGEST_NAME) {
            PFC_PUT(out, "&#8230;");
            return;
        }
        size = pfc_utf8_decode(pfc_bytes_from(text, at), &code);
        switch (code) {
        case '&': PFC_PUT(out, "&amp;"); break;
        case '<': PFC_PUT(out, "&lt;"); break;
        case '>': PFC_PUT(out, "&gt;"); break;
        case 0xfffe:
        case 0xffff: PFC_PUT(out, "&#65533;"); break;
        default: pfc_put(out, text.data + at, size);
        }
    }
}

static void put_field(pfc_sink *out, const char *before, uint64_t number)
{
    pfc_put_text(out, before);
    pfc_put_decimal(out, number);
}

/* As a percentage with three decimals. All of nothing is 100%. */
static void put_share(pfc_sink *out, const char *before, uint64_t part, uint64_t whole)
{
    uint32_t share =
        whole ? (uint32_t)pfc_mul_div(part, THOUSANDTHS_OF_ALL, whole) : THOUSANDTHS_OF_ALL;
    put_field(out, before, share / 1000);
    PFC_PUT(out, ".");
    for (uint32_t unit = 100; unit; unit /= 10) pfc_put_u8(out, (uint8_t)('0' + share / unit % 10));
    PFC_PUT(out, "%");
}

static void put_amount(const picture *self, uint64_t amount)
{
    pfc_put_grouped(self->out, amount);
    PFC_PUT(self->out, " ");
    pfc_put_text(self->out, self->tree->metrics[self->view.width].noun);
}

/* ---- Frames ---- */

static void put_label(const picture *self, const pfc_flame_frame *frame)
{
    if (frame->folded) {
        pfc_put_grouped(self->out, frame->folded);
        PFC_PUT(self->out, " more");
    } else if (frame->depth == 0) {
        PFC_PUT(self->out, "all");
    } else {
        put_escaped(self->out, pfc_tree_name_of(self->tree, frame->function));
    }
}

static void put_tooltip(const picture *self, const pfc_flame_frame *frame)
{
    pfc_sink *out = self->out;
    PFC_PUT(out, "<title>");
    put_label(self, frame);
    PFC_PUT(out, "&#10;");
    put_amount(self, frame->total);
    put_share(out, ", ", frame->total, self->whole);
    if (frame->cold) {
        PFC_PUT(out, "&#10;");
        pfc_put_grouped(out, frame->cold);
        PFC_PUT(out, " cold");
    }
    const pfc_tree_function *function =
        frame->function == PFC_NONE ? NULL : pfc_tree_function_at(self->tree, frame->function);
    if (function && function->file) {
        PFC_PUT(out, "&#10;");
        put_escaped(out, pfc_tree_base_name(self->tree, function->file));
        if (function->first_line) put_field(out, ":", function->first_line);
    }
    PFC_PUT(out, "</title>");
}

/* A frame has the colour of most of its bytes, and a strip of the other colour for the rest. */
static void put_boxes(const picture *self, const pfc_flame_frame *frame)
{
    static const char *const warm_shades[] = {"warm", "warm1", "warm2", "warm3"};
    const char *warm = frame->folded ? "fold" : "warm";
    if (frame->function != PFC_NONE)
        warm = warm_shades[pfc_tree_function_at(self->tree, frame->function)->key % 4];
    uint64_t not_cold = frame->total - frame->cold;
    bool is_cold = frame->cold > not_cold;
    PFC_PUT(self->out, "<rect width=\"100%\" height=\"100%\" class=\"");
    pfc_put_text(self->out, is_cold && !frame->folded ? "cold" : warm);
    if (frame->cold && not_cold && !frame->folded) {
        put_field(self->out, "\"/><rect y=\"", ROW - 1 - STRIP);
        put_field(self->out, "\" height=\"", STRIP);
        put_share(self->out, "\" width=\"", is_cold ? not_cold : frame->cold, frame->total);
        pfc_put_text(self->out, is_cold ? "\" class=\"warm" : "\" class=\"cold");
    }
    PFC_PUT(self->out, "\"/>");
}

static void put_frame(const picture *self, const pfc_flame_frame *frame)
{
    pfc_sink *out = self->out;
    put_share(out, "<svg x=\"", frame->start, pfc_max(self->whole, 1));
    put_field(out, "\" y=\"", (self->rows - 1 - frame->depth) * ROW);
    put_share(out, "\" width=\"", frame->total, self->whole);
    put_field(out, "\" height=\"", ROW - 1);
    PFC_PUT(out, "\">");
    put_tooltip(self, frame);
    put_boxes(self, frame);
    PFC_PUT(out, "<text x=\"4\" y=\"13\">");
    if (frame->total >= pfc_mul_div(self->whole, NARROWEST_LABEL, WIDTH)) put_label(self, frame);
    PFC_PUT(out, "</text></svg>\n");
}

/* Yields the frames that are wide enough to draw. */
static bool next_visible(const picture *self, pfc_flame *flame, pfc_flame_frame *frame)
{
    while (pfc_flame_next(flame, frame))
        if (!frame->folded || frame->total >= self->limits.least) return true;
    return false;
}

/* Counts the rows, unless the frames are too many. */
static bool fits(picture *self, pfc_flame *flame)
{
    uint32_t count = 0;
    self->rows = 0;
    pfc_flame_start(flame, self->limits);
    for (pfc_flame_frame frame; next_visible(self, flame, &frame);) {
        if (++count > PFC_SVG_MOST_FRAMES) return false;
        if (frame.depth == self->rows) self->rows++;
    }
    return true;
}

/* ---- The page ---- */

static void put_key(pfc_sink *out, uint32_t x, const char *class, const char *meaning)
{
    put_field(out, "<rect width=\"12\" height=\"12\" y=\"32\" x=\"", x);
    PFC_PUT(out, "\" class=\"");
    pfc_put_text(out, class);
    put_field(out, "\"/><text y=\"42\" x=\"", x + 17);
    PFC_PUT(out, "\">");
    pfc_put_text(out, meaning);
    PFC_PUT(out, "</text>\n");
}

static void put_head(const picture *self, uint32_t title)
{
    pfc_sink *out = self->out;
    uint32_t width = WIDTH + 2 * MARGIN, height = TOP + self->rows * ROW + MARGIN;
    PFC_PUT(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    put_field(out, "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"", width);
    put_field(out, "\" height=\"", height);
    put_field(out, "\" viewBox=\"0 0 ", width);
    put_field(out, " ", height);
    PFC_PUT(out, "\">\n");
    pfc_put_text(out, style);
    PFC_PUT(out, "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n");
    put_field(out, "<text class=\"title\" y=\"22\" x=\"", MARGIN);
    PFC_PUT(out, "\">");
    put_escaped(out, pfc_string_at(&self->tree->strings, title));
    put_field(out, "</text>\n<text y=\"42\" x=\"", MARGIN);
    PFC_PUT(out, "\">");
    put_amount(self, self->whole);
    PFC_PUT(out, "</text>\n");
    if (self->view.cold != PFC_NONE) {
        put_key(out, WIDTH - 130, "cold", "cold");
        put_key(out, WIDTH - 60, "warm", "not cold");
    }
    put_field(out, "<svg id=\"frames\" x=\"", MARGIN);
    put_field(out, "\" y=\"", TOP);
    put_field(out, "\" width=\"", WIDTH);
    PFC_PUT(out, "\">\n");
}

pfc_status pfc_export_svg(const pfc_call_tree *tree, pfc_flame_view view, uint32_t title,
                          pfc_arena *scratch, pfc_sink *out)
{
    pfc_mark mark = pfc_arena_mark(scratch);
    uint64_t whole = tree->totals[view.width];
    uint64_t least = pfc_mul_div(whole, 1, FINEST_SHARE) + 1;
    picture self = {tree, view, out, whole, {least, 0, PFC_SVG_MOST_ROWS - 2}, 0};
    pfc_flame flame;
    pfc_flame_open(&flame, tree, view, scratch);
    /* Thin towers lose their tops first, so that every wide frame keeps its callees. */
    while (!fits(&self, &flame))
        self.limits.least_per_level = pfc_max(2 * self.limits.least_per_level, least / 32 + 1);

    /* The same walk again needs no more memory. */
    if (pfc_flame_status(&flame) != PFC_OK) pfc_sink_fail(out, pfc_flame_status(&flame));
    if (out->status == PFC_OK) {
        put_head(&self, title);
        pfc_flame_start(&flame, self.limits);
        for (pfc_flame_frame frame; next_visible(&self, &flame, &frame);) put_frame(&self, &frame);
        PFC_PUT(out, "</svg>\n");
        pfc_put_text(out, script);
        PFC_PUT(out, "</svg>\n");
    }
    pfc_arena_rewind(scratch, mark);
    return pfc_sink_flush(out);
}
