/* For firmware that writes .profraw or .profdata files itself, and perhaps captures too. Names and
 * function records go into flash.
 *
 * INCLUDE it in SECTIONS, after .bss and before the heap, and link with --build-id. If your regions
 * have other names, give them these with REGION_ALIAS. It suits lld and GNU ld. */

.note.gnu.build-id : ALIGN(4) { KEEP(*(.note.gnu.build-id)) } > FLASH
__llvm_prf_names : ALIGN(8) {
    pfc_standalone_names_start = .;
    KEEP(*(__llvm_prf_names))
    . = ALIGN(8);
} > FLASH
/* Marked writable, but nothing writes to it. */
__llvm_prf_data : ALIGN(8) { pfc_standalone_records_start = .; *(__llvm_prf_data) } > FLASH
pfc_standalone_names_size = SIZEOF(__llvm_prf_names);
pfc_standalone_records_size = SIZEOF(__llvm_prf_data);

/* The compiler's room for value profiling, which the recorder's pool replaces. */
__llvm_prf_vals 0 (INFO) : { *(__llvm_prf_vals) }
__llvm_prf_vnds 0 (INFO) : { *(__llvm_prf_vnds) }

__llvm_prf_cnts (NOLOAD) : ALIGN(8) { pfc_counters_start = .; *(__llvm_prf_cnts) . = ALIGN(8); } > RAM
__llvm_prf_bits (NOLOAD) : ALIGN(8) { pfc_bitmap_start = .; *(__llvm_prf_bits) . = ALIGN(8); } > RAM
pfc_counters_size = SIZEOF(__llvm_prf_cnts);
pfc_bitmap_size = SIZEOF(__llvm_prf_bits);

/* The id follows 16 bytes of note header. */
pfc_build_id_start = ADDR(.note.gnu.build-id) + 16;
pfc_build_id_size = MAX(SIZEOF(.note.gnu.build-id), 16) - 16;
