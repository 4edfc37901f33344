/* The counter recorder on emulated targets, judged by LLVM's tools and by runs on the host. */
#include "support/shell.h"

#define TOOLS ". $FIXTURES/device/tools.sh; "

/* host RELEASE NAME FLAG...: makes NAME.txt with compiler-rt's runtime. */
#define HOST                                                              \
    "host() {\n"                                                          \
    "  compile_machine clang-$1 \"${@:3}\"\n"                             \
    "  clang-$1 -DON_HOST -c $DEVICE/driver.c\n"                          \
    "  clang-$1 \"${@:3}\" driver.o machine.o digits.o again.o -o host\n" \
    "  rm -f host.profraw; LLVM_PROFILE_FILE=host.profraw ./host\n"       \
    "  as_text host.profraw >$2.txt\n"                                    \
    "}\n"

TEST the_host_gives_the_expected_counts(void)
{
    ASSERT_SHELL(TOOLS HOST "host 22 mcdc $MCDC\n"
                            "has '^\\$1' mcdc.txt\n"
                            "host 22 bytes $ONE_BYTE\n"
                            "host 22 pgo -fprofile-generate\n"
                            "has 'machine.c;multiply:400$' pgo.txt\n"
                            "host 19 mcdc19 $MCDC");
    PASS();
}

TEST coverage_equals_the_hosts(const char *target)
{
    ASSERT_SHELL(TOOLS "run_machine %s $MCDC\n"
                       "outputs_agree\n"
                       "diff mcdc.txt device.txt",
                 target);
    PASS();
}

TEST one_byte_counters_equal_the_hosts(const char *target)
{
    ASSERT_SHELL(TOOLS "run_machine %s $ONE_BYTE\n"
                       "outputs_agree\n"
                       "diff bytes.txt device.txt",
                 target);
    PASS();
}

TEST values_equal_the_hosts(const char *target)
{
    ASSERT_SHELL(TOOLS "LINK=\"$STANDALONE -DSLOTS=16\" run_machine %s -fprofile-generate\n"
                       "outputs_agree\n"
                       "diff pgo.txt device.txt",
                 target);
    PASS();
}

TEST a_capture_needs_no_names_or_records_on_the_device(const char *target)
{
    ASSERT_SHELL(TOOLS
                 "LINK=-DCAPTURE_ONLY run_machine %s $MCDC\n"
                 "merge_log device.log\n"
                 "as_text log.profdata | diff mcdc.txt -\n"
                 "llvm-readelf-22 --segments firmware.elf | has 'None.*prf_names __llvm_prf_data'\n"
                 "LINK='-DCAPTURE_ONLY -DSLOTS=16' run_machine %s -fprofile-generate\n"
                 "merge_log device.log\n"
                 "as_text log.profdata | diff pgo.txt -",
                 target, target);
    PASS();
}

TEST a_small_pool_reports_what_it_dropped(void)
{
    ASSERT_SHELL(TOOLS
                 "LINK=\"$STANDALONE -DSLOTS=1\" run_machine m0 -fprofile-generate\n"
                 "outputs_agree 2>messages\n"
                 "kept=$(sed -n 's/^[^#].*:\\([0-9]*\\)$/\\1/p' device.txt)\n"
                 "all=$(($(sed -n 's/^[^#].*:\\([0-9]*\\)$/\\1/p' pgo.txt | paste -sd+)))\n"
                 "has \"device.log: .* no room for $((all - kept)) events\" messages\n"
                 "cat device.log device.log >boots.log\n"
                 "merge_log boots.log 2>&1 | has \"no room for $((2 * (all - kept))) events\"");
    PASS();
}

TEST clang_19_is_served(void)
{
    ASSERT_SHELL(TOOLS
                 "CLANG=clang-19 run_machine m3 $MCDC\n"
                 "outputs_agree\n"
                 "diff mcdc19.txt device.txt\n"
                 "llvm-cov-19 report firmware.elf -instr-profile device.profdata | has ^TOTAL\n"
                 "CLANG=clang-19 LINK=\"$STANDALONE -DSLOTS=16\" \\\n"
                 "  run_machine m3 -fprofile-generate\n"
                 "outputs_agree\n"
                 "has 'multiply:400$' device.txt");
    PASS();
}

/* No llvm-profdata reads its raw version, but the compiler reads the indexed file. */
TEST clang_23_is_served(const char *target)
{
    NEED_CLANG_23();
    ASSERT_SHELL(TOOLS "target=%s; export CLANG=clang-23 PROFCODEC_LLVM=22\n"
                       "$BUILD/$target/cc -c $ROOT/port/clang-abi/counters.c\n"
                       "agree() {\n"
                       "  LINK=\"$STANDALONE counters.o -DSLOTS=16\" run_machine $target \"$@\"\n"
                       "  profcodec check device.profraw | has 'version: 11'\n"
                       "  as_text device.profdata >device.txt\n"
                       "  profcodec merge device.profraw -o raw.profdata\n"
                       "  as_text raw.profdata | diff device.txt -\n"
                       "  merge_log device.log\n"
                       "  as_text log.profdata | diff device.txt -\n"
                       "}\n"
                       "agree -fprofile-generate\n"
                       "has 'multiply:400$' device.txt\n"
                       "compile_machine $BUILD/$target/cc -Werror -fprofile-use=device.profdata\n"
                       "agree $MCDC\n"
                       "[ $(count_of run_machine 1) = 1000 ]\n"
                       "mv device.txt 23.txt\n"
                       "LINK=-DCAPTURE_ONLY run_machine $target $MCDC\n"
                       "merge_log device.log\n"
                       "as_text log.profdata | diff 23.txt -",
                 target);
    PASS();
}

/* Lines, branches and MC/DC conditions: some of each are covered, and some are not. */
TEST llvm_cov_reports_on_real_code(const char *run)
{
    ASSERT_SHELL(TOOLS "run_stb %s $MCDC\n"
                       "outputs_agree\n"
                       "for profile in llvm log device; do\n"
                       "  llvm-cov-22 report --show-mcdc-summary firmware.elf \\\n"
                       "    -instr-profile $profile.profdata >$profile.report 2>&1\n"
                       "  cmp llvm.report $profile.report\n"
                       "done\n"
                       "lacks warning llvm.report\n"
                       "has '^TOTAL( +[0-9]+ +[0-9]+ +[1-9][0-9]?\\.[0-9]+%%){5}$' llvm.report\n"
                       "[ $((10 * $(wc -c <device.log))) -le $(wc -c <device.profraw) ]",
                 run);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    static const char *const targets[] = {"m0", "m3", "aarch64", "armeb", "rv32"};
    GREATEST_MAIN_BEGIN();
    RUN_TEST(the_host_gives_the_expected_counts);
    for (size_t i = 0; i < sizeof targets / sizeof targets[0]; i++) {
        RUN_TEST1(coverage_equals_the_hosts, targets[i]);
        RUN_TEST1(values_equal_the_hosts, targets[i]);
        RUN_TEST1(a_capture_needs_no_names_or_records_on_the_device, targets[i]);
    }
    RUN_TEST1(one_byte_counters_equal_the_hosts, "m0");
    RUN_TEST1(one_byte_counters_equal_the_hosts, "armeb");
    RUN_TEST(a_small_pool_reports_what_it_dropped);
    RUN_TEST(clang_19_is_served);
    RUN_TEST1(clang_23_is_served, "m0");
    RUN_TEST1(clang_23_is_served, "aarch64");
    RUN_TEST1(llvm_cov_reports_on_real_code, "m3 images 150");
    RUN_TEST1(llvm_cov_reports_on_real_code, "m0 rectangles 30");
    GREATEST_MAIN_END();
}
