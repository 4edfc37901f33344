/* Raw profiles that hold only counters, with the rest in their programs' debug info. */
#include "support/shell.h"

/* run NAME COMPILER...: builds NAME, which leaves NAME.profraw. */
#define TOOLS                                                  \
    "run() { \"${@:2}\" -g $FIXTURES/debug_info/*.cpp -o $1\n" \
    "  LLVM_PROFILE_FILE=$1.profraw ./$1; }\n"                 \
    "CORRELATE='-mllvm -profile-correlate=debug-info -mllvm -disable-vp'\n"

TEST gives_the_bytes_of_release_22(const char *flags)
{
    ASSERT_SHELL(
        TOOLS "run app clang-22 %s $CORRELATE\n"
              "llvm-profdata-22 merge app.profraw app.profraw --debug-info app -j 1 -o expected\n"
              "profcodec merge app.profraw app.profraw --debug-info app -o ours\n"
              "cmp expected ours\n"
              "llvm-profdata-22 show --all-functions expected | has _Z5otheri",
        flags);
    PASS();
}

TEST reads_the_first_release_that_had_it(void)
{
    ASSERT_SHELL(TOOLS "run old clang-14 -fprofile-generate -mllvm -debug-info-correlate "
                       "-mllvm -disable-vp\n"
                       "llvm-profdata-14 merge old.profraw --debug-info old --text -o expected\n"
                       "profcodec merge old.profraw --debug-info old --text | diff expected -");
    PASS();
}

/* No llvm-profdata 23 is packaged, so the same program without correlation is the judge. */
TEST finds_the_bitmaps_of_release_23(void)
{
    NEED_CLANG_23();
    ASSERT_SHELL(TOOLS
                 "mcdc='clang-23 -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc'\n"
                 "run plain $mcdc; run bitmaps $mcdc $CORRELATE\n"
                 "profcodec merge plain.profraw --text -o expected\n"
                 "has '^# Num Bitmap Bytes' expected\n"
                 "profcodec merge bitmaps.profraw --debug-info bitmaps --text | diff expected -");
    PASS();
}

/* LLVM drops them without a word, and every condition then looks untested. */
TEST refuses_bitmaps_that_nothing_describes(void)
{
    ASSERT_SHELL(TOOLS "run lossy clang-22 -fprofile-instr-generate -fcoverage-mapping "
                       "-fcoverage-mcdc $CORRELATE\n"
                       "refuses 'MC/DC bitmaps; build with' profcodec merge lossy.profraw "
                       "--debug-info lossy -o never");
    PASS();
}

TEST the_debug_info_may_be_a_file_of_its_own(void)
{
    ASSERT_SHELL("llvm-objcopy-22 --only-keep-debug app app.debug\n"
                 "llvm-objcopy-22 --strip-debug app stripped\n"
                 "profcodec merge app.profraw --debug-info app -o expected\n"
                 "profcodec merge app.profraw --debug-info app.debug -o ours\n"
                 "cmp expected ours\n"
                 "refuses 'is it stripped' \\\n"
                 "  profcodec merge app.profraw --debug-info stripped -o never\n"
                 "refuses 'build id' profcodec merge app.profraw --debug-info old -o never");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST1(gives_the_bytes_of_release_22, "-fprofile-instr-generate -gdwarf-4");
    RUN_TEST1(gives_the_bytes_of_release_22, "-O2 -fprofile-generate -mllvm -pgo-block-coverage");
    RUN_TEST1(gives_the_bytes_of_release_22,
              "-O2 -fprofile-generate -gz -fuse-ld=lld -ffunction-sections -Wl,--gc-sections");
    RUN_TEST(reads_the_first_release_that_had_it);
    RUN_TEST(finds_the_bitmaps_of_release_23);
    RUN_TEST(refuses_bitmaps_that_nothing_describes);
    RUN_TEST(the_debug_info_may_be_a_file_of_its_own);
    GREATEST_MAIN_END();
}
