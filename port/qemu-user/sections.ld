/* One segment, under the names of a device's two regions, so that the recorders' fragment serves
 * here too. A loader that maps pages could not load its sections apart. */
ENTRY(pfc_start)

MEMORY
{
    RAM (rwx) : ORIGIN = 0x00010000, LENGTH = 80M
}
REGION_ALIAS("FLASH", RAM)
PHDRS { all PT_LOAD FLAGS(7); }

SECTIONS
{
    .text : { *(.text .text.*) } > FLASH :all
    .rodata : { *(.rodata .rodata.* .srodata .srodata.*) } > FLASH
    .init_array : ALIGN(8) {
        pfc_constructors = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) .init_array))
        pfc_constructors_end = .;
    } > FLASH
    /* Writing to a page of code is slow. */
    .data : ALIGN(4K) { *(.data .data.* .sdata .sdata.* .got) } > RAM
    .bss : { *(.bss .bss.* .sbss .sbss.* COMMON) } > RAM
    INCLUDE profcodec.ld
    /DISCARD/ : { *(.ARM.exidx* .eh_frame) }
}
