/* The hooks of value profiling. If the linker finds pfc_program_values undefined, add
 * PFC_DEFINE_VALUE_POOL to the program, or compile it with -mllvm -disable-vp. */
#include "profcodec/counters.h"
#include "profcodec/port.h"

void __llvm_profile_instrument_target(uint64_t target, void *record, uint32_t site);
void __llvm_profile_instrument_memop(uint64_t size, void *record, uint32_t site);

void __llvm_profile_instrument_target(uint64_t target, void *record, uint32_t site)
{
    uint32_t mask = pfc_port_mask_interrupts();
    pfc_value_pool_count(&pfc_program_values, record, site, (uintptr_t)target);
    pfc_port_restore_interrupts(mask);
}

void __llvm_profile_instrument_memop(uint64_t size, void *record, uint32_t site)
{
    uint32_t mask = pfc_port_mask_interrupts();
    pfc_value_pool_count_size(&pfc_program_values, record, site, size);
    pfc_port_restore_interrupts(mask);
}
