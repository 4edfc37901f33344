/* A few sections to add up. The image is never run. */
ENTRY(main)

MEMORY
{
    FLASH (rx) : ORIGIN = 0x1000, LENGTH = 1M
    RAM (rw) : ORIGIN = 0x20000000, LENGTH = 1M
}

SECTIONS
{
    .text : { *(.text .text.* .rodata .rodata.*) } > FLASH
    .init_array : { KEEP(*(.init_array*)) } > FLASH
    .data : { *(.data .data.*) } > RAM
    .bss : { *(.bss .bss.* COMMON) } > RAM
    INCLUDE profcodec.ld
    /DISCARD/ : { *(.ARM.exidx*) }
}
