/* Three sections to add up. The image is never run. */
ENTRY(main)

SECTIONS
{
    .text 0x1000 : { *(.text .text.* .rodata .rodata.*) }
    .data 0x20000000 : { *(.data .data.*) }
    .bss : { *(.bss .bss.* COMMON) }
    /DISCARD/ : { *(.ARM.exidx*) }
}
