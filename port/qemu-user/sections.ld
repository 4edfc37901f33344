/* A device's two regions, so that the recorders' fragment serves here too. */
ENTRY(pfc_start)

MEMORY
{
    FLASH (rx) : ORIGIN = 0x00010000, LENGTH = 15M
    RAM (rw) : ORIGIN = 0x01000000, LENGTH = 64M
}

SECTIONS
{
    /* The loader maps whole pages, so segments must not share one. */
    .text : { *(.text .text.*) . = ALIGN(64K); } > FLASH
    .rodata : { *(.rodata .rodata.* .srodata .srodata.*) . = ALIGN(64K); } > FLASH
    .init_array : ALIGN(8) {
        pfc_constructors = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) .init_array))
        pfc_constructors_end = .;
        . = ALIGN(64K);
    } > FLASH
    .data : { *(.data .data.* .sdata .sdata.* .got) } > RAM
    .bss : { *(.bss .bss.* .sbss .sbss.* COMMON) } > RAM
    INCLUDE profcodec.ld
    /DISCARD/ : { *(.ARM.exidx* .eh_frame) }
}
