/* The input is a raw dump and then its program. What they make is shown, written, read again and
 * matched against the same program. */
#include "memprof.h"
#include "profile/heap/dump.h"
#include "profile/heap/match_build.h"

static void match(const pfc_memprof_builder *builder, const pfc_elf *elf,
                  pfc_symbolizer *symbolizer)
{
    pfc_sink out = fresh_sink(0);
    pfc_error err = {0};
    pfc_memprof profile;
    pfc_memprof_builder copy;
    pfc_new_finder finder;
    pfc_fit fit = {.profile = &profile,
                   .thresholds = &pfc_memprof_default_thresholds,
                   .symbolizer = symbolizer,
                   .finder = &finder,
                   .err = &err};
    if (pfc_memprof_write(builder, &pfc_memprof_v4, PFC_MEMPROF_FULL_SCHEMA, &out) != PFC_OK)
        return;
    reload(&out, 0, &profile, &copy);
    REQUIRE(copy.sites.count == builder->sites.count);
    fit.arena = fresh_arena(3);
    REQUIRE(pfc_new_finder_init(&finder, elf, fit.arena));
    if (pfc_fit_places(&fit, builder) != PFC_OK || pfc_fit_contexts(&fit, builder) != PFC_OK)
        require_explained(&err, elf->file.size);
}

static void resolve(const pfc_dump *dump, pfc_bytes program, pfc_arena *scratch, pfc_error *err)
{
    pfc_elf elf;
    pfc_placement placement;
    pfc_symbolizer *symbolizer;
    pfc_memprof_builder builder;
    pfc_heap_resolver resolver;
    pfc_dump_outcome outcome;
    if (pfc_elf_open(&elf, program, err) != PFC_OK || !pfc_dump_place(dump, &elf, &placement) ||
        pfc_symbolizer_open(&symbolizer, program, fresh_arena(1), err) != PFC_OK)
        return;
    pfc_memprof_init(&builder, fresh_arena(2));
    pfc_resolver_init(&resolver, &builder, symbolizer, scratch, err);
    if (pfc_dump_symbolize(dump, placement, &resolver) != PFC_OK ||
        pfc_dump_resolve(dump, placement, &resolver, &outcome) != PFC_OK)
        return;
    pfc_sink out = fresh_sink(0);
    pfc_status status = pfc_dump_show(dump, &resolver, &outcome, &out);
    REQUIRE(status == PFC_OK || status == PFC_NO_SPACE);
    match(&builder, &elf, symbolizer);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pfc_bytes input = {data, size};
    size_t split = pfc_find(input, PFC_TEXT("\177ELF"));
    pfc_arena *scratch = fresh_arena(0);
    pfc_error err = {0};
    pfc_dump dump;
    if (pfc_dump_read(&dump, pfc_bytes_head(input, split), scratch, &err) == PFC_OK)
        resolve(&dump, pfc_bytes_from(input, split), scratch, &err);
    require_explained(&err, size);
    return 0;
}
