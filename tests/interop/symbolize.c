/* The symbolizer against llvm-symbolizer, on every instruction of optimized programs. */
#include "support/shell.h"

#define TOOLS ". $FIXTURES/symbolize/agree.sh; "
/* Freestanding programs that are linked but never run: part of our own core, and some C++. */
#define LINK " -ffreestanding -nostdlib -Wl,--unresolved-symbols=ignore-all "
#define C_PROGRAM                                                                            \
    LINK "-I$ROOT/include -I$ROOT/src $ROOT/src/binary/dwarf/lines.c $ROOT/src/base/sort.c " \
         "-Wl,-e,0"
#define CXX_PROGRAM                                                                             \
    LINK "-fno-exceptions $FIXTURES/symbolize/shapes.cpp $FIXTURES/symbolize/start.cpp -Wl,-e," \
         "start"
#define CLANG "clang-22 -fuse-ld=lld "
#define CLANG_THUMB CLANG "--target=thumbv7m-none-eabi "
#define GCC_THUMB "arm-none-eabi-gcc -mcpu=cortex-m3 -mthumb "
#define COLLECT " -ffunction-sections -Wl,--gc-sections "

TEST agrees_on(const char *build)
{
    ASSERT_SHELL(TOOLS "%s -o program; agree program", build);
    PASS();
}

static const char *const builds[] = {
    CLANG "-O2 -gdwarf-5 -pie -fpie -fdebug-info-for-profiling" C_PROGRAM,
    CLANG "-O2 -gdwarf-4 --target=aarch64-none-elf" C_PROGRAM,
    CLANG_THUMB "-Os -gdwarf-5 -ffunction-sections" C_PROGRAM,
    CLANG "-O2 -gdwarf-5 --target=riscv32-none-elf" C_PROGRAM,
    "gcc -O2 -gdwarf-5 -gz -pie -fpie" C_PROGRAM,
    "aarch64-linux-gnu-gcc-12 -O2 -gdwarf-5 -static" C_PROGRAM,
    GCC_THUMB "-O2 -gdwarf-4 -ffunction-sections" C_PROGRAM,
    "riscv64-linux-gnu-gcc-12 -O2 -gdwarf-5 -march=rv32imac -mabi=ilp32 -static" C_PROGRAM,

    CLANG "-O2 -gdwarf-4 -gdwarf64 -fdebug-types-section" COLLECT CXX_PROGRAM,
    CLANG "-O2 -gmlt -gz=zlib" CXX_PROGRAM,
    CLANG "-O2 -g -flto -fbasic-block-sections=all" CXX_PROGRAM,
    CLANG "-O2 -g --target=aarch64_be-none-elf -gz=zlib" CXX_PROGRAM,
    CLANG "-Oz -gdwarf-4 --target=thumbebv7m-none-eabi" COLLECT CXX_PROGRAM,
    CLANG_THUMB "-O2 -g -Wl,--section-start=.boot=0x20000000" CXX_PROGRAM,
    "gcc -O2 -gdwarf-5 -fdebug-types-section" COLLECT CXX_PROGRAM,
    "gcc -O2 -gdwarf-2" CXX_PROGRAM,
    "gcc -O2 -gdwarf-2 -gstrict-dwarf -fno-reorder-blocks-and-partition" COLLECT CXX_PROGRAM,
    "gcc -O2 -gdwarf-4 -flto" CXX_PROGRAM,
    GCC_THUMB "-Os -gdwarf-5 -mbig-endian -gz" COLLECT CXX_PROGRAM,
};

/* Flash at address 0 is where linkers also put the debug info of what they discard, and there
 * llvm-symbolizer goes wrong. So it judges the same code, linked higher up. */
TEST discarded_code_does_not_hide_code_at_zero(const char *compiler)
{
    ASSERT_SHELL(TOOLS "for first in '. += 8;' '*(.text.measure)'; do\n"
                       "  for base in 0 0x100000; do\n"
                       "    echo \"SECTIONS { .text $base : { $first *(.text* .boot .rodata*) }\n"
                       "      /DISCARD/ : { *(.ARM.exidx*) } }\" >script\n"
                       "    %s -O2 -T script" COLLECT CXX_PROGRAM " -o at-$base\n"
                       "  done\n"
                       "  llvm-dwarfdump-22 at-0 | has never_called\n"
                       "  llvm-nm-22 at-0 | lacks never_called\n"
                       "  instructions at-0x100000 | reference at-0x100000 >expected\n"
                       "  instructions at-0 | symbolize at-0 | diff expected -\n"
                       "done",
                 compiler);
    PASS();
}

TEST the_thumb_bit_changes_nothing(void)
{
    ASSERT_SHELL(TOOLS CLANG_THUMB "-O2 -g" CXX_PROGRAM " -o thumb; agree thumb\n"
                                   "while read a; do printf '%%x\\n' $((a | 1)); done "
                                   "<thumb.addresses | symbolize thumb | diff thumb.expected -");
    PASS();
}

TEST code_ranges_are_those_of_the_symbol_table(void)
{
    ASSERT_SHELL(TOOLS "gcc -O2 -g -fno-ipa-sra" COLLECT CXX_PROGRAM " -o parts\n"
                       "llvm-nm-22 -nS parts | awk '$3 ~ /[TtW]/ { print $1, $2, $4 }' |\n"
                       "  sed -E 's/(^| )0+/\\1/g' >expected\n"
                       "has measure.cold expected\n"
                       /* gcc gives a local class's methods no linkage name. */
                       "symbolize parts ranges | diff <(sed 's/_ZZ.*/operator()/' expected) -");
    PASS();
}

TEST rare_forms_and_opcodes_agree(void)
{
    ASSERT_SHELL(TOOLS "build() { " CLANG "-static -nostdlib $FIXTURES/symbolize/rare.S $@; }\n"
                       "build -o rare; agree rare; has /sources/defined.c rare.expected\n"
                       "build -DSUPPLEMENT; refuses 'before .dwz -m' symbolize a.out ranges\n"
                       "build -DVLIW; refuses VLIW symbolize a.out <rare.addresses");
    PASS();
}

/* With gold, llvm-symbolizer gives one function's name with the other's line. */
TEST folded_functions_have_the_name_and_lines_of_the_first(void)
{
    ASSERT_SHELL(TOOLS "printf 'int %%s(int x) { return 3 * x; }\\n' first second >twins.c\n"
                       "for linker in lld gold; do\n"
                       "  clang-22 -O2 -g -ffunction-sections -shared -nostdlib -fuse-ld=$linker "
                       "-Wl,-Bsymbolic,--icf=all twins.c -o twins\n"
                       "  llvm-nm-22 twins | awk '/second/ { print $1 }' | symbolize twins >got\n"
                       "  has '^first$' got; has 'start line: 1$' got; has ' Line: 1$' got\n"
                       "done");
    PASS();
}

TEST unusable_programs_get_advice(void)
{
    ASSERT_SHELL(TOOLS
                 "echo 'int main(void) { return 0; }' >a.c\n"
                 "clang-22 -g a.c -o whole; llvm-objcopy-22 --strip-debug whole stripped\n"
                 "refuses 'stripped: there is no debug info; compile with -g' "
                 "symbolize stripped ranges\n"
                 "llvm-objcopy-22 --only-keep-debug whole whole.debug\n"
                 "llvm-objcopy-22 --add-gnu-debuglink=whole.debug stripped linked\n"
                 "refuses 'separate file; pass that' symbolize linked ranges\n"
                 "symbolize whole.debug ranges | has ' main$'\n"
                 "llvm-objcopy-22 --compress-debug-sections=zstd whole zstd\n"
                 "refuses 'zstd; link with -gz=zlib' symbolize zstd ranges\n"
                 "for version in 4 5; do\n"
                 "  clang-22 -gdwarf-$version -gsplit-dwarf a.c -o split\n"
                 "  refuses 'without -gsplit-dwarf' symbolize split ranges\n"
                 "done\n"
                 "clang-22 -g -c a.c; refuses 'pass the linked program' symbolize a.o ranges\n"
                 "refuses 'a.c: not an ELF file' symbolize a.c\n"
                 "head -c -1 whole >cut; refuses 'truncated: section table' symbolize cut\n"
                 "head -c 2000 whole >cut\n"
                 "refuses 'cut: offset [0-9]+: ELF: truncated: section table' symbolize cut");
    PASS();
}

TEST cycles_and_entries_of_no_size_do_not_hang(void)
{
    ASSERT_SHELL(TOOLS "ask() {\n"
                       "  " CLANG
                       "-static -nostdlib -Wl,-Ttext=0x400000 -D$1 $FIXTURES/symbolize/hostile.S\n"
                       "  (ulimit -t 2; symbolize a.out <<<400004)\n"
                       "}\n"
                       "ask SOUND | has '^sound$'\n"
                       "ask EMPTY_UNITS | has '^sound$'\n"
                       "refuses 'go round in a circle' ask CYCLE\n"
                       "refuses 'nest more than 1024 deep' ask DEEP\n"
                       "refuses 'line range' ask NO_LINE_RANGE\n"
                       "for fault in EMPTY_VALUES EMPTY_DIRECTORIES SHARED_RANGES; do\n"
                       "  refuses 'far more than its size accounts for' ask $fault\n"
                       "done\n"
                       "ask MANY_UNITS | has '^sound$'\n"
                       "llvm-objcopy-22 --compress-debug-sections=zlib a.out packed\n"
                       "(ulimit -t 2; refuses 'far more than its size' symbolize packed ranges)");
    PASS();
}

/* Going back to a function makes the symbolizer keep it, which is another path. */
TEST the_order_of_addresses_changes_nothing(void)
{
    ASSERT_SHELL(TOOLS "shuf --random-source=thumb thumb.addresses >shuffled\n"
                       "symbolize thumb <shuffled | diff <(reference thumb <shuffled) -");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    for (size_t i = 0; i < sizeof builds / sizeof *builds; i++) RUN_TEST1(agrees_on, builds[i]);
    RUN_TEST1(discarded_code_does_not_hide_code_at_zero, CLANG_THUMB "-gdwarf-4");
    RUN_TEST1(discarded_code_does_not_hide_code_at_zero, CLANG_THUMB "-gdwarf-5");
    RUN_TEST1(discarded_code_does_not_hide_code_at_zero, GCC_THUMB "-gdwarf-4");
    RUN_TEST1(discarded_code_does_not_hide_code_at_zero, GCC_THUMB "-gdwarf-5");
    RUN_TEST(the_thumb_bit_changes_nothing);
    RUN_TEST(the_order_of_addresses_changes_nothing);
    RUN_TEST(code_ranges_are_those_of_the_symbol_table);
    RUN_TEST(rare_forms_and_opcodes_agree);
    RUN_TEST(folded_functions_have_the_name_and_lines_of_the_first);
    RUN_TEST(unusable_programs_get_advice);
    RUN_TEST(cycles_and_entries_of_no_size_do_not_hang);
    GREATEST_MAIN_END();
}
