/* `check` on firmware: each mistake in setting up that a link lets through. */
#include "support/shell.h"

/* link SECTIONS FLAG...: links the machine by a script that ends with SECTIONS, and with hooks that
 * do nothing, as any runtime would let it. */
#define TOOLS                                                                             \
    ". $FIXTURES/device/tools.sh\n"                                                       \
    "link() {\n"                                                                          \
    "  echo \"MEMORY { FLASH : o = 0, l = 1M  RAM : o = 0x20000000, l = 1M }\n"           \
    "    SECTIONS { .text : { *(.text* .rodata*) } > FLASH\n$1\n}\" >board.ld\n"          \
    "  ld.lld-22 -T board.ld -L $ROOT/port/linker/capture --build-id -e run_machine \\\n" \
    "    --unresolved-symbols=ignore-all \"${@:2}\" machine.o digits.o -o firmware.elf\n" \
    "}\n"                                                                                 \
    "DATA='.data : { *(.data*) } > RAM\n'\n"                                              \
    "INCLUDE=$DATA$'INCLUDE profcodec.ld\\n'\n"                                           \
    "compile() { compile_machine $BUILD/m3/cc \"$@\"; }\n"                                \
    "explains() { refuses \"firmware.elf: .*$1\" profcodec check firmware.elf; }\n"

TEST sound_firmware_is_described(void)
{
    ASSERT_SHELL(TOOLS "compile $MCDC; link \"$INCLUDE\"\n"
                       "profcodec check firmware.elf >facts\n"
                       "has 'instrumentation: front end, MC/DC$' facts\n"
                       "has 'functions: 10$' facts\n"
                       "has 'loaded record bytes: 0$' facts");
    PASS();
}

TEST linker_scripts_are_explained(void)
{
    ASSERT_SHELL(TOOLS "link \"$DATA\"; explains orphan\n"
                       "link '.data : { *(.data* __llvm_prf_*) } > RAM'; explains folds\n"
                       "for section in cnts bits data names; do\n"
                       "  link \".folded : { *(__llvm_prf_$section) } > RAM $INCLUDE\"\n"
                       "  explains folds\n"
                       "done\n"
                       "link \"$INCLUDE\" --build-id=none; explains 'link with -Wl,--build-id'\n"
                       "link \"_sbrk = 1; end = ORIGIN(RAM); $INCLUDE\"; explains 'heap'\n"
                       "refuses 'object file' profcodec check machine.o");
    PASS();
}

TEST fatal_flags_are_explained(void)
{
    ASSERT_SHELL(TOOLS
                 "BINARY='-mllvm -profile-correlate=binary'\n"
                 "compile $MCDC $BINARY; link \"$INCLUDE\"; explains '0%% MC/DC'\n"
                 "compile -fprofile-generate $BINARY\n"
                 "link \"__llvm_profile_instrument_target = 1; $INCLUDE\"; explains disable-vp\n"
                 "compile $COVERAGE -g -mllvm -profile-correlate=debug-info\n"
                 "link \"$INCLUDE\"; explains debug-info\n"
                 "compile $COVERAGE; $BUILD/m3/cc $ONE_BYTE -c $DEVICE/digits.c\n"
                 "link \"$INCLUDE\"; explains 'only some of its objects'");
    PASS();
}

TEST what_would_fail_a_writer_is_explained(void)
{
    NEED_CLANG_23();
    ASSERT_SHELL(TOOLS "build() {\n"
                       "  $BUILD/m3/cc $STANDALONE $DEVICE/driver.c {machine,digits,again}.o \\\n"
                       "    -o firmware.elf\n"
                       "}\n"
                       "PLAIN_NAMES= compile $COVERAGE; build; explains enable-name-compression\n"
                       "CLANG=clang-23 compile $COVERAGE; build; explains PFC_RAW_VERSION");
    PASS();
}

TEST sound_uses_of_correlation_work(const char *flags)
{
    ASSERT_SHELL(TOOLS "flags=\"%s\"\n"
                       "LINK=-DCAPTURE_ONLY run_machine m3 $flags\n"
                       "profcodec check firmware.elf\n"
                       "merge_log device.log\n"
                       "as_text log.profdata >correlated.txt\n"
                       "run_machine m3 ${flags%% -mllvm -profile-correlate*}\n"
                       "as_text device.profraw | diff - correlated.txt",
                 flags);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(sound_firmware_is_described);
    RUN_TEST(linker_scripts_are_explained);
    RUN_TEST(fatal_flags_are_explained);
    RUN_TEST(what_would_fail_a_writer_is_explained);
    RUN_TEST1(sound_uses_of_correlation_work, "$COVERAGE -mllvm -profile-correlate=binary");
    RUN_TEST1(sound_uses_of_correlation_work,
              "-fprofile-generate -mllvm -disable-vp -g -mllvm -profile-correlate=debug-info");
    GREATEST_MAIN_END();
}
