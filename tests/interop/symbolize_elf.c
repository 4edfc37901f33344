/* The corners of ELF, and its limits. */
#include "support/shell.h"

#define TOOLS                                                                      \
    ". $FIXTURES/symbolize/agree.sh\n"                                             \
    "poke() { printf \"$3\" | dd of=$1 bs=1 seek=$2 conv=notrunc status=none; }\n" \
    "make() { yaml2obj-22 -o $1 <(echo '--- !ELF'\n"                               \
    "  echo 'FileHeader: { Class: ELFCLASS64, Data: ELFDATA2LSB, Type: ET_EXEC }'; cat); }\n"

TEST the_first_section_may_hold_the_counts(void)
{
    ASSERT_SHELL(TOOLS
                 "echo 'int main(void) { return 0; }' >a.c; clang-22 -g a.c -o plain\n"
                 "table=$(($(od -An -tu8 -j40 -N8 plain)))\n"
                 "cp plain extended\n"
                 "poke extended $((table + 32)) $(od -An -to1 -j60 -N1 plain | tr ' ' '\\\\')\n"
                 "poke extended $((table + 40)) $(od -An -to1 -j62 -N1 plain | tr ' ' '\\\\')\n"
                 "poke extended 60 '\\0\\0\\377\\377'\n"
                 "llvm-readelf-22 -S extended | has debug_info\n"
                 "symbolize extended ranges | has ' main$'");
    PASS();
}

TEST a_table_at_offset_zero_is_absent(void)
{
    ASSERT_SHELL(TOOLS "cp plain bare; poke bare 40 '\\0\\0\\0\\0'\n"
                       "refuses 'there is no debug info' symbolize bare ranges");
    PASS();
}

TEST tables_that_would_multiply_the_work_are_refused(void)
{
    ASSERT_SHELL(
        TOOLS
        "cp plain many; poke many 56 '\\1\\4'; refuses 'more than 1024 segments' symbolize many\n"
        "{ echo Sections:; echo '  - { Name: a, Type: SHT_NOTE, Size: 4096 }'\n"
        "  echo '  - { Name: b, Type: SHT_NOTE, ShOffset: 64, ShSize: 4096 }'; } | make twice\n"
        "refuses 'the sections overlap' symbolize twice\n"
        "{ echo Symbols:; printf '  - Name: %%020000d\\n' 0\n"
        "  printf '  - StName: %%d\\n' {1..100}; } | make names\n"
        "refuses 'names add up to over 16 times' symbolize names\n"
        "{ echo Sections:; echo '  - { Name: .symtab, Type: SHT_SYMTAB, Link: 99 }'; } | make "
        "lost\n"
        "refuses 'names are in section 99' symbolize lost");
    PASS();
}

TEST compressed_sections_share_one_limit(void)
{
    ASSERT_SHELL(TOOLS "head -c 17M /dev/zero >zeros\n"
                       "pad() { llvm-objcopy-22 --add-section $1=zeros $2 padded\n"
                       "  llvm-objcopy-22 --compress-debug-sections=zlib padded $3; }\n"
                       "pad .debug_ranges plain one; symbolize one ranges | has ' main$'\n"
                       "pad .debug_rnglists one two\n"
                       "refuses 'would grow over 256 times' symbolize two ranges\n"
                       "objcopy --compress-debug-sections=zlib-gnu one old\n"
                       "objcopy --rename-section .debug_info=.zdebug_info old\n"
                       "refuses 'obsolete .zdebug sections' symbolize old ranges");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(the_first_section_may_hold_the_counts);
    RUN_TEST(a_table_at_offset_zero_is_absent);
    RUN_TEST(tables_that_would_multiply_the_work_are_refused);
    RUN_TEST(compressed_sections_share_one_limit);
    GREATEST_MAIN_END();
}
