MEMORY {
    ROM (rx) : ORIGIN = 0, LENGTH = 256K
    SRAM (rwx) : ORIGIN = 0x20000000, LENGTH = 64K
}
REGION_ALIAS("FLASH", ROM)
REGION_ALIAS("RAM", SRAM)

ENTRY(reset)
stack_top = ORIGIN(SRAM) + LENGTH(SRAM);
heap_end = stack_top - 4K;

SECTIONS {
    .text : { LONG(stack_top) KEEP(*(.vectors)) *(.text* .rodata*) } > ROM
    .ARM.exidx : { *(.ARM.exidx*) } > ROM
    .init_array : ALIGN(4) {
        constructors_start = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) .init_array))
        constructors_end = .;
    } > ROM
    .data : ALIGN(4) { data_start = .; *(.data*) data_end = .; } > SRAM AT> ROM
    data_image = LOADADDR(.data);
    .bss (NOLOAD) : ALIGN(4) { bss_start = .; *(.bss* COMMON) bss_end = .; } > SRAM
    INCLUDE profcodec.ld
    .heap (NOLOAD) : ALIGN(8) { heap_start = .; } > SRAM
}
