/* Follows docs/device.md: applies its diffs to the example project and runs its commands. */
#include "support/shell.h"

/* blocks LANGUAGE [N]: the guide's blocks of code in that language, or the Nth of them. */
#define TOOLS                                                                                     \
    ". $FIXTURES/device/tools.sh; export PROFCODEC=$ROOT\n"                                       \
    "blocks() {\n"                                                                                \
    "  awk -v fence='```'$1 -v only=$2 '/^```/ { in_block = $0 == fence; n += in_block; next }\n" \
    "    in_block && (!only || n == only)' $ROOT/docs/device.md\n"                                \
    "}\n"                                                                                         \
    "follow() { blocks sh $1 | bash -e; }\n"

TEST a_program_is_covered_without_a_board(void)
{
    ASSERT(write_file("hello.c", "int main(int argc, char **argv) { return argc > 1 ? 1 : 0; }\n"));
    ASSERT_SHELL(TOOLS "follow 1 | has '^TOTAL .* 100.00%% +2 +1 +50.00%%$'");
    PASS();
}

TEST a_project_gets_from_its_makefile_to_a_report(void)
{
    ASSERT_SHELL(TOOLS "cp $DEVICE/project/* .\n"
                       "make -s run | has '^hot$'\n"
                       "blocks diff | patch -p0 --fuzz=0\n"
                       "follow 2 2>&1 | lacks warning\n"
                       "follow 3 >report\n"
                       "has '^ +13\\| +4\\|.*celsius > 60' report\n"
                       "has 'Branch \\(13:9\\): \\[True: 1, False: 3\\]' report");
    PASS();
}

TEST either_linker_takes_either_fragment(const char *link)
{
    ASSERT_SHELL(TOOLS "for fragment in capture standalone; do\n"
                       "  rm firmware.elf\n"
                       "  make -s run PROFCODEC_FRAGMENT=$fragment %s >console.log\n"
                       "  profcodec check firmware.elf\n"
                       "  follow 3 | diff report -\n"
                       "  llvm-objcopy-22 -O binary firmware.elf firmware.bin\n"
                       "  [ $(wc -c <firmware.bin) -lt 8192 ]\n"
                       "done",
                 link);
    PASS();
}

TEST start_up_code_that_runs_no_constructors_is_found_out(void)
{
    ASSERT_SHELL(TOOLS "mkdir bare; cp -a *.[cho] Makefile board.ld build bare; cd bare\n"
                       "sed -i '/(\\*init)()/d' board.c\n"
                       "make -s run >console.log\n"
                       "refuses 'call pfc_counters_reset' merge_log console.log");
    PASS();
}

TEST a_debugger_saves_a_sink_in_ram(void)
{
    ASSERT_SHELL(
        TOOLS
        "mkdir ram; cp -a *.[cho] Makefile board.ld build ram; cd ram\n"
        "sed -i 's/pfc_sink out = .*/static uint8_t ram[2048]; pfc_sink_init(\\&out, ram, "
        "2048, 0, 0);/\n"
        "  s/^int main/pfc_sink out; __attribute__((noinline)) void done(void) "
        "{ __asm__(\"\"); } &/\n"
        "  s/write_capture.*/write_raw(\\&pfc_program_records, \\&out); done();/' main.c\n"
        "make -s firmware.elf PROFCODEC_FRAGMENT=standalone\n"
        "qemu=\"$(sed -n 's/^QEMU = //p' Makefile) -serial null -kernel firmware.elf\"\n"
        "gdb-multiarch -nx -batch firmware.elf -ex \"target remote | $qemu -S -gdb stdio\" \\\n"
        "  -ex 'break done' -ex continue -ex \"$(blocks gdb)\" -ex kill >gdb.log 2>&1 ||\n"
        "  has 'Target disconnected' gdb.log\n"
        "llvm-profdata-22 show --function=state_of saved.profraw | has 'Function count: 4'");
    PASS();
}

TEST a_project_is_rebuilt_with_its_profile(void)
{
    ASSERT_SHELL(TOOLS "follow 4 2>&1 | lacks warning\n"
                       "llvm-readelf-22 -S main.o | has '\\.text\\.hot\\.'\n"
                       "[ -z \"$(blocks sh 5)\" ]");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(a_program_is_covered_without_a_board);
    RUN_TEST(a_project_gets_from_its_makefile_to_a_report);
    RUN_TEST1(either_linker_takes_either_fragment, "");
    RUN_TEST1(either_linker_takes_either_fragment,
              "LINK=\"clang-22 \\$(TARGET) -nostdlib --ld-path=ld.lld-22 "
              "$(arm-none-eabi-gcc -mcpu=cortex-m3 -print-file-name=libc_nano.a)\"");
    RUN_TEST1(either_linker_takes_either_fragment, "LDFLAGS='-Tboard.ld -Wl,--no-gc-sections'");
    RUN_TEST(start_up_code_that_runs_no_constructors_is_found_out);
    RUN_TEST(a_debugger_saves_a_sink_in_ram);
    RUN_TEST(a_project_is_rebuilt_with_its_profile);
    GREATEST_MAIN_END();
}
