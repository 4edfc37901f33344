/* Reads the probes and the code of an ELF file. Whatever is accepted must be safe to walk. */
#include "binary/call_probes.h"
#include "harness.h"

static void check_probes(const pfc_probes *probes)
{
    for (uint32_t id = 0; id < probes->bodies.count; id++) {
        const pfc_probe_body *body = pfc_array_at(&probes->bodies, id);
        REQUIRE(body->function < probes->functions.array.count);
        REQUIRE(body->caller == PFC_NONE || body->caller < id);
        REQUIRE(body->first_probe + body->probe_count <= probes->probes.count);
    }
    for (uint32_t at = 0; at < probes->probes.count; at++) {
        const pfc_probe *probe = pfc_probe_at(probes, at);
        REQUIRE(probe->body < probes->bodies.count);
        REQUIRE(at == 0 || pfc_probe_at(probes, at - 1)->address <= probe->address);
        REQUIRE(pfc_probe_at(probes, pfc_probes_from(probes, probe->address))->address ==
                probe->address);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pfc_arena *arena = fresh_arena(0);
    pfc_error err = {0};
    pfc_elf elf;
    pfc_probes probes;
    pfc_code code;
    pfc_symbolizer *symbolizer;
    if (!pfc_elf_open(&elf, (pfc_bytes){data, size}, &err) &&
        !pfc_probes_read(&probes, &elf, arena, &err)) {
        check_probes(&probes);
        if (!pfc_code_open(&code, &elf, arena, &err) &&
            !pfc_symbolizer_open(&symbolizer, elf.file, arena, &err) &&
            !pfc_recover_call_probes(&probes, &code, symbolizer, arena, &err))
            check_probes(&probes);
    }
    require_explained(&err, size);
    return 0;
}
