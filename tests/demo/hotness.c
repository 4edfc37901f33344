/* Firmware that builds a MemProf profile for hinted.cpp in a static buffer, makes its contexts cold
 * or not at random, and saves it through semihosting. */
#include "profcodec/memprof_build.h"
#include "profcodec/port.h"
#include "semihost/semihost.h"

enum { SITES = 6, FIRST_LINE = 2 };
/* Functions, frames, stack entries, sites and values. */
#define CAPACITY 1, SITES, SITES, SITES, 4 * SITES

static uint8_t memory[PFC_MEMPROF_ARENA_SIZE(CAPACITY)];

static pfc_status build(pfc_memprof_builder *builder)
{
    static const uint8_t name[] = "allocate";
    uint64_t function = pfc_memprof_guid((pfc_bytes){name, sizeof name - 1});
    pfc_status status = pfc_memprof_reserve(builder, &(const pfc_memprof_capacity){CAPACITY});
    for (uint32_t site = 0; site < SITES && status == PFC_OK; site++) {
        pfc_memprof_frame frame = {.function = function, .line_offset = FIRST_LINE + site};
        pfc_memprof_info info = {.schema = PFC_MEMPROF_DEFAULT_SCHEMA};
        info.values[PFC_MEMPROF_ALLOC_COUNT] = 1;
        info.values[PFC_MEMPROF_TOTAL_SIZE] = (uint64_t)(site + 1) * 16;
        status = pfc_memprof_add_allocation(builder, function, &frame, 1, &info);
    }
    return status;
}

static bool save(const pfc_memprof_builder *builder, const char *path)
{
    uint8_t buffer[128];
    pfc_semihost_file file;
    pfc_sink out;
    if (!pfc_semihost_create(&file, path)) return false;
    pfc_sink_init(&out, buffer, sizeof buffer, pfc_semihost_write, &file);
    pfc_status status = pfc_memprof_write(builder, &pfc_memprof_v3, builder->schema, &out);
    return pfc_semihost_close(&file) && status == PFC_OK;
}

int main(void)
{
    uint64_t seed = 1; /* 0 would ask the port for a fresh one. */
    pfc_arena arena;
    pfc_memprof_builder builder;
    pfc_arena_init(&arena, memory, sizeof memory);
    pfc_memprof_init(&builder, &arena);
    return build(&builder) != PFC_OK ||
           pfc_memprof_randomize_hotness(&builder, &seed, pfc_port_seed) != PFC_OK ||
           !save(&builder, "hotness.profdata");
}
