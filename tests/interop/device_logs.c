/* Console logs on the command line. */
#include "profcodec/counters.h"
#include "profcodec/instr.h"
#include "support/shell.h"
#include "support/unit.h"

#define TOOLS ". $FIXTURES/device/tools.sh; "
#define MERGE "profcodec merge --binary-file firmware.elf -o log.profdata "

/* Of repeats.c, whose five captures also go into 1.log to 5.log. */
TEST only_the_last_capture_of_a_run_counts(void)
{
    ASSERT_SHELL(TOOLS
                 "compile_machine $BUILD/m3/cc $MCDC\n"
                 "$BUILD/m3/cc $DEVICE/repeats.c machine.o digits.o -Wl,--build-id=sha1 \\\n"
                 "  -o firmware.elf\n"
                 "$BUILD/m3/run firmware.elf >console.log\n"
                 "awk '/^@pfc1 \\.\\./ { n++ } { print >n \".log\" }' console.log\n"
                 "merge_log console.log\n"
                 "[ $(count_of run_machine 1) = 1111 ]\n"
                 "cp log.profdata clean.profdata\n"
                 "profcodec check console.log | has 'counter captures: 5'\n"
                 "profcodec show console.log --binary-file firmware.elf | has 'functions: 9$'");
    PASS();
}

TEST runs_are_told_apart_where_captures_are_absent(void)
{
    static const struct {
        const char *captures;
        int rounds;
    } cases[] = {{"2 3", 11}, {"2 4", 111}, {"4 1", 105}, {"1 1 2", 14}, {"4 3 3", 103}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++)
        ASSERT_SHELL(TOOLS "for n in %s; do cat $n.log; done >some.log\n"
                           "merge_log some.log\n"
                           "[ $(count_of run_machine 1) = %d ]",
                     cases[i].captures, cases[i].rounds);
    PASS();
}

/* The serial numbers follow on, but a count falls. */
TEST a_boot_whose_first_capture_is_absent_takes_nothing_away(void)
{
    ASSERT_SHELL(TOOLS "cat 5.log 2.log >some.log\n"
                       "merge_log some.log\n"
                       "[ $(count_of run_machine 1) = 1010 ]");
    PASS();
}

/* Captures come from an interrupt, and some of them between a counter's load and its store. */
TEST an_update_lost_to_preemption_starts_no_run(void)
{
    ASSERT_SHELL(TOOLS "mkdir preempted; cd preempted\n"
                       "$BUILD/m3/cc $COVERAGE $DEVICE/preempted.c -o firmware.elf\n"
                       "$BUILD/m3/run firmware.elf >console.log\n"
                       "merge_log console.log 2>&1 | has 'counts fell.*-fprofile-update=atomic'\n"
                       "[ $(count_of main 0) = 1 ]\n"
                       "mv log.profdata all.profdata\n"
                       "tac console.log | sed -n '1,/^@pfc1 \\.\\./p' | tac >last.log\n"
                       "merge_log last.log\n"
                       "cmp all.profdata log.profdata");
    PASS();
}

/* For frozen/values. Every counter is 10, but for the first `changed`. */
static void put_capture(pfc_sink *out, uint32_t serial, size_t changed, uint64_t count)
{
    static const uint8_t id[] = {0xd8, 0x5f, 0x5c, 0x53, 0x00, 0xa8, 0x68, 0xda};
    const uint64_t version = (uint64_t)PFC_FLAG_IR << 32 | 10;
    uint64_t counts[29];
    for (size_t i = 0; i < PFC_COUNT(counts); i++) counts[i] = i < changed ? count : 10;
    pfc_counters_write_capture(
        &(pfc_counters){
            &version, &serial, NULL, BYTES(id), {(uint8_t *)counts, sizeof counts}, {0}},
        out);
}

TEST only_a_few_counts_can_fall_within_a_run(void)
{
    static const struct {
        uint32_t serial, changed, count;
        const char *between;
        int runs;
    } cases[] = {{2, 1, 9, "", 1}, {2, 4, 1, "", 1}, {2, 5, 9, "", 2},         {2, 1, 0, "", 2},
                 {3, 1, 9, "", 2}, {1, 1, 9, "", 2}, {2, 1, 9, "@pfc1 ./;", 2}};
    ASSERT_SHELL(TOOLS "yaml2obj-22 $DEVICE/frozen/values.yaml -o values.elf");
    for (size_t i = 0; i < PFC_COUNT(cases); i++) {
        char text[512] = "";
        pfc_sink out = SINK_IN(text);
        put_capture(&out, 1, 0, 0);
        pfc_put_bytes(&out, pfc_bytes_of(cases[i].between));
        put_capture(&out, cases[i].serial, cases[i].changed, cases[i].count);
        ASSERT(write_file("crafted.log", text));
        ASSERT_SHELL(
            "profcodec merge crafted.log --binary-file values.elf --failure-mode=all -o x\n"
            "llvm-profdata-22 show x | has 'Maximum function count: %d0$'",
            cases[i].runs);
    }
    PASS();
}

/* As a USB console does, which connects anew after each reset. */
TEST a_fall_is_a_reset_in_a_log_that_loses_first_captures(void)
{
    char text[512] = "";
    pfc_sink out = SINK_IN(text);
    put_capture(&out, 2, 0, 0);
    put_capture(&out, 2, 0, 0);
    put_capture(&out, 3, 1, 9);
    ASSERT(write_file("crafted.log", text));
    ASSERT_SHELL("profcodec merge crafted.log --binary-file values.elf -o x\n"
                 "llvm-profdata-22 show x | has 'Maximum function count: 30$'");
    PASS();
}

/* For frozen/mcdc. Every counter is 10, and the bitmap's first byte is `vectors`. */
static void put_vectors(pfc_sink *out, uint32_t serial, uint8_t vectors)
{
    static const uint8_t id[] = {0x7b, 0xec, 0x72, 0xf8, 0x72, 0x33, 0x04, 0x53};
    const uint64_t version = 10;
    const uint8_t bitmap[8] = {vectors};
    uint64_t counts[48];
    for (size_t i = 0; i < PFC_COUNT(counts); i++) counts[i] = 10;
    pfc_counters_write_capture(
        &(pfc_counters){
            &version, &serial, NULL, BYTES(id), {(uint8_t *)counts, sizeof counts}, BYTES(bitmap)},
        out);
}

TEST a_test_vector_that_a_later_capture_lacks_is_kept(void)
{
    char text[512] = "";
    pfc_sink out = SINK_IN(text);
    put_vectors(&out, 1, 0x3);
    put_vectors(&out, 2, 0x5);
    ASSERT(write_file("crafted.log", text));
    ASSERT_SHELL(TOOLS "yaml2obj-22 $DEVICE/frozen/mcdc.yaml -o mcdc.elf\n"
                       "profcodec merge crafted.log --binary-file mcdc.elf -o x\n"
                       "llvm-profdata-22 show x | has 'Total count: 480$'\n"
                       "as_text x | has '^0x7$'");
    PASS();
}

TEST one_byte_counters_count_the_boots(void)
{
    ASSERT_SHELL(
        TOOLS "frozen=$DEVICE/frozen/bytes\n"
              "yaml2obj-22 $frozen.yaml -o bytes.elf\n"
              "for boots in 2 11; do\n"
              "  for i in $(seq $boots); do cat $frozen.log; done >boots.log\n"
              "  profcodec merge --weighted-input=3,boots.log --binary-file bytes.elf -o x\n"
              "  as_text x | diff <(as_text --weighted-input=$((3 * boots)),$frozen.proftext) -\n"
              "done");
    PASS();
}

TEST a_program_may_claim_only_so_many_counters(void)
{
    ASSERT_SHELL(TOOLS
                 "frozen=$DEVICE/frozen/values\n"
                 "sed 's/0xE8$/0x2000008/' $frozen.yaml | yaml2obj-22 -o huge.elf\n"
                 "message='huge.elf: it has 4194305 counters.*limit is 4194304'\n"
                 "refuses \"$message\" profcodec check huge.elf\n"
                 "refuses \"$message\" profcodec merge $frozen.log --binary-file huge.elf -o x");
    PASS();
}

TEST boots_and_weights_add_up(void)
{
    ASSERT_SHELL(TOOLS "cat console.log console.log >boots.log\n"
                       "merge_log console.log --weighted-input=10,boots.log\n"
                       "[ $(count_of run_machine 1) = $((21 * 1111)) ]");
    PASS();
}

TEST a_log_reads_as_terminals_save_it(void)
{
    static const char *const filters[] = {
        "sed 's/^/[2027-01-04 12:00:00.123] /; s/$/\\r/'",
        "sed 's/^/\\x1b[0;32mI (310) prof: /; s/$/\\x1b[0m  /'",
        "sed 's/$/\\n\\nsensor: 21.5 C, mail root@pfc.example/'",
        "printf '\\xef\\xbb\\xbf# saved by minicom\\n'; head -c -1",
        "printf '\\0\\xff\\xfe\\x81'; sed 's/^/\\x00\\xf8/'; cat firmware.elf | tr -d @",
        "printf '\\xff\\xfe\\0\\x81'; cat",
        "printf 'boot\\n1\\n1\\n'; yes 7 | head -n 50000 || true; cat",
        "printf 'uptime:10:0\\n 1: 10\\n'; yes ' 2: 7' | head -n 50000 || true; cat",
        "tr '\\n' '\\r'",
        "sed 's/.*/{\"log\": \"&\"}/'",
    };
    for (size_t i = 0; i < sizeof filters / sizeof filters[0]; i++)
        ASSERT_SHELL("(%s) <console.log >saved.log\n" MERGE "saved.log\n"
                     "cmp clean.profdata log.profdata\n"
                     "profcodec check saved.log | has 'counter captures: 5'",
                     filters[i]);
    PASS();
}

TEST damage_is_named_and_spares_other_captures(void)
{
    static const char *const cases[][2] = {
        {"sed '2s/./#/12'", "cut short or has stray characters"},
        {"sed '2s/^.\\{9\\}/&x/'", "its CRC does not match"},
        {"sed 2d", "expected number 1, found number 2"},
        {"sed '2s/pfc1/pfc2/'", "of version 2"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++)
        ASSERT_SHELL(TOOLS "{ cat 2.log; %s <5.log; cat 3.log; } >bad.log\n"
                           "place=bad.log:$(($(wc -l <2.log) + 2))\n"
                           "rm -f log.profdata\n"
                           "refuses \"$place: .*%s\" merge_log bad.log\n"
                           "[ ! -e log.profdata ]\n"
                           "refuses $place profcodec check bad.log\n"
                           "merge_log bad.log --failure-mode=all 2>&1 | has \"warning: $place\"\n"
                           "[ $(count_of run_machine 1) = 11 ]",
                     cases[i][0], cases[i][1]);
    PASS();
}

TEST the_wrong_elf_is_refused_with_both_ids(void)
{
    ASSERT_SHELL(TOOLS "id_of() { llvm-readelf-22 -n $1 | sed -n 's/.*Build ID: //p'; }\n"
                       "$BUILD/m3/cc $DEVICE/repeats.c machine.o digits.o -O1 -o other.elf\n"
                       "refuses \"$(id_of firmware.elf).*other.elf is $(id_of other.elf)\" \\\n"
                       "  profcodec merge console.log --binary-file other.elf -o x\n"
                       "$BUILD/m3/run other.elf | cat console.log - >both.log\n"
                       "refuses \"$(id_of other.elf).*before it is $(id_of firmware.elf)\" \\\n"
                       "  profcodec check both.log\n"
                       "refuses 'need --binary-file' profcodec merge console.log -o x\n"
                       "llvm-objcopy-22 -R __llvm_prf_names firmware.elf stripped.elf\n"
                       "refuses 'stripped.elf: .* stripped' \\\n"
                       "  profcodec merge console.log --binary-file stripped.elf -o x");
    PASS();
}

TEST firmware_without_a_build_id_is_refused(void)
{
    ASSERT_SHELL(TOOLS "mkdir bare; cd bare\n"
                       "LINK=\"$STANDALONE -Wl,--build-id=none\" run_machine m3 $COVERAGE\n"
                       "refuses 'link the firmware with -Wl,--build-id' merge_log device.log\n"
                       "diff <(as_text device.profraw) <(as_text device.profdata)");
    PASS();
}

TEST a_log_without_captures_is_named(void)
{
    ASSERT_SHELL("printf 'boot\\nready\\n' >quiet.log\n"
                 "refuses 'quiet.log: no capture found' " MERGE "quiet.log\n"
                 "refuses 'quiet.log: no capture found' \\\n"
                 "  profcodec check quiet.log --binary-file $FIXTURES/heap/frozen/firmware.elf");
    static const char *const logs[][2] = {
        {"quiet.txt", ""},
        {"quiet.txt", "\\r\\n# \\r\\n"},
        {"quiet.txt", "\\0\\xf8 boot\\nready\\n"},
        {"quiet.log", "built at 12:00:00\\r\\n"},
        {"quiet.log", "--- Miniterm on /dev/ttyUSB0 ---\\r\\n"},
    };
    for (size_t i = 0; i < sizeof logs / sizeof logs[0]; i++)
        ASSERT_SHELL("log=%s; printf -- '%s' >$log\n"
                     "refuses \"$log: no capture found\" " MERGE "$log console.log",
                     logs[i][0], logs[i][1]);
    PASS();
}

TEST a_text_profile_merges_with_a_log(void)
{
    ASSERT_SHELL(TOOLS "as_text clean.profdata >earlier.proftext\n"
                       "merge_log earlier.proftext console.log\n"
                       "[ $(count_of run_machine 1) = 2222 ]");
    PASS();
}

TEST the_output_replaces_neither_a_log_nor_a_skipped_input(void)
{
    ASSERT_SHELL(TOOLS "head -c 99 clean.profdata >cut.profdata; cp console.log kept.log\n"
                       "merge() { profcodec merge --binary-file firmware.elf kept.log \"$@\"; }\n"
                       "refuses 'would replace the input kept.log' merge -o kept.log\n"
                       "refuses 'cut.profdata: not replaced' \\\n"
                       "  merge cut.profdata --failure-mode=all -o cut.profdata\n"
                       "cmp console.log kept.log; head -c 99 clean.profdata | cmp - cut.profdata");
    PASS();
}

TEST utf16_is_named(void)
{
    ASSERT_SHELL("iconv -t UTF-16 console.log >wide.log\n"
                 "refuses UTF-16 " MERGE "wide.log");
    PASS();
}

/* Devices in the field keep writing these, so the files in `frozen` never change. */
TEST captures_of_version_1_stay_readable(const char *name)
{
    ASSERT_SHELL(TOOLS "frozen=$DEVICE/frozen/%s\n"
                       "yaml2obj-22 $frozen.yaml -o frozen.elf\n"
                       "profcodec merge $frozen.log --binary-file frozen.elf -o frozen.profdata\n"
                       "as_text frozen.profdata | diff <(as_text $frozen.proftext) -",
                 name);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(only_the_last_capture_of_a_run_counts);
    RUN_TEST(the_output_replaces_neither_a_log_nor_a_skipped_input);
    RUN_TEST(runs_are_told_apart_where_captures_are_absent);
    RUN_TEST(a_boot_whose_first_capture_is_absent_takes_nothing_away);
    RUN_TEST(an_update_lost_to_preemption_starts_no_run);
    RUN_TEST(only_a_few_counts_can_fall_within_a_run);
    RUN_TEST(a_fall_is_a_reset_in_a_log_that_loses_first_captures);
    RUN_TEST(a_test_vector_that_a_later_capture_lacks_is_kept);
    RUN_TEST(one_byte_counters_count_the_boots);
    RUN_TEST(a_program_may_claim_only_so_many_counters);
    RUN_TEST(boots_and_weights_add_up);
    RUN_TEST(a_log_reads_as_terminals_save_it);
    RUN_TEST(damage_is_named_and_spares_other_captures);
    RUN_TEST(the_wrong_elf_is_refused_with_both_ids);
    RUN_TEST(firmware_without_a_build_id_is_refused);
    RUN_TEST(a_log_without_captures_is_named);
    RUN_TEST(a_text_profile_merges_with_a_log);
    RUN_TEST(utf16_is_named);
    RUN_TEST1(captures_of_version_1_stay_readable, "mcdc");
    RUN_TEST1(captures_of_version_1_stay_readable, "bytes");
    RUN_TEST1(captures_of_version_1_stay_readable, "values");
    GREATEST_MAIN_END();
}
