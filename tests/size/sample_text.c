/* Builds a sample profile in a fixed arena and writes it as text.
 *
 * Budget: m0 -Os flash=12288 ram=0 stack=1536
 * Budget: m3 -Os flash=12288 ram=0 stack=1536 */
#include "profcodec/sample.h"
#include "size/program.h"

int main(void)
{
    uint64_t memory[2][64];
    pfc_arena arena, scratch;
    pfc_sample_profile profile;
    pfc_sink out = {.write = discard};
    pfc_error err = {0};
    pfc_sample_site site = {1, 0};
    pfc_arena_init(&arena, memory[0], sizeof memory[0]);
    pfc_arena_init(&scratch, memory[1], sizeof memory[1]);
    pfc_sample_init(&profile, &arena);
    uint32_t name = pfc_sample_name_id(&profile, (pfc_bytes){(const uint8_t *)"main", 4});
    uint32_t node = pfc_sample_callee(&profile, PFC_SAMPLE_ROOT, site, name);
    pfc_sample_add_line(&profile, node, site, 1);
    pfc_sample_add_totals(&profile, node, 1, 1);
    return (int)pfc_sample_write_text(&profile, &scratch, &out, &err);
}
