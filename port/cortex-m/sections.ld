/* The layout of a program on an emulated board, whose own script defines FLASH and RAM. */
ENTRY(Reset_Handler)
PROVIDE(pfc_board_alarm_handler = IRQ_Handler);

SECTIONS
{
    .vectors : { KEEP(*(.vectors)) } > FLASH
    .text : {
        pfc_code_start = .;
        *(.text.Reset_Handler)
        *(EXCLUDE_FILE(*.a:*) .text EXCLUDE_FILE(*.a:*) .text.*)
        pfc_library_start = .;
        *(.text .text.*)
        pfc_code_end = .;
    } > FLASH
    .rodata : { *(.rodata .rodata.*) } > FLASH
    .init_array : ALIGN(4) {
        pfc_constructors = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*)))
        KEEP(*(.init_array))
        pfc_constructors_end = .;
    } > FLASH
    .fini_array : ALIGN(4) {
        pfc_destructors = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*)))
        KEEP(*(.fini_array))
        pfc_destructors_end = .;
    } > FLASH

    .data : ALIGN(8) {
        pfc_data_start = .;
        *(.data .data.*)
        pfc_data_end = .;
    } > RAM AT > FLASH
    pfc_data_image = LOADADDR(.data);

    .bss (NOLOAD) : ALIGN(8) {
        pfc_bss_start = .;
        *(.bss .bss.* COMMON)
        pfc_bss_end = .;
    } > RAM

    INCLUDE profcodec.ld

    /* The link fails unless 1 KiB is left for the stack. */
    .stack (NOLOAD) : ALIGN(8) {
        pfc_stack_guard = .;
        . += 128;
        pfc_free_ram_start = .;
        . += 1K;
    } > RAM
    pfc_free_ram_end = ORIGIN(RAM) + LENGTH(RAM);

    /DISCARD/ : { *(.ARM.exidx* .ARM.extab*) }
}
