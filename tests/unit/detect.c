#include "profcodec/detect.h"

#include "support/unit.h"

TEST magic_numbers_settle_it(void)
{
    ASSERT_EQ(PFC_FORMAT_INDEXED, pfc_detect(TEXT("\xfflprofi\x81")));
    ASSERT_EQ(PFC_FORMAT_INSTR_RAW, pfc_detect(TEXT("\x81rforpl\xff")));
    ASSERT_EQ(PFC_FORMAT_INSTR_RAW, pfc_detect(TEXT("\xfflprofR\x81")));
    ASSERT_EQ(PFC_FORMAT_MEMPROF_RAW, pfc_detect(TEXT("\x81rforpm\xff")));
    ASSERT_EQ(PFC_FORMAT_ELF, pfc_detect(TEXT("\177ELF")));
    PASS();
}

TEST a_cut_magic_number_is_not_taken_for_text(void)
{
    ASSERT_EQ(PFC_FORMAT_UNKNOWN, pfc_detect(TEXT("\xfflpro")));
    ASSERT_EQ(PFC_FORMAT_UNKNOWN, pfc_detect(TEXT("\x81rfo")));
    PASS();
}

TEST text_goes_by_its_first_line_of_content(void)
{
    ASSERT_EQ(PFC_FORMAT_EMPTY, pfc_detect(TEXT("")));
    ASSERT_EQ(PFC_FORMAT_EMPTY, pfc_detect(TEXT("\xef\xbb\xbf\r\n# note\n")));
    ASSERT_EQ(PFC_FORMAT_MEMPROF_YAML, pfc_detect(TEXT("# note\r\n\r\n---\r\n")));
    ASSERT_EQ(PFC_FORMAT_SAMPLE_TEXT, pfc_detect(TEXT("[main:3 @ leaf]:10:2\n 1: 10\n")));
    ASSERT_EQ(PFC_FORMAT_INSTR_TEXT, pfc_detect(TEXT(":ir\nmain\n")));
    ASSERT_EQ(PFC_FORMAT_INSTR_TEXT, pfc_detect(TEXT("file.c:1:2\n10\n1\n5\n")));
    PASS();
}

TEST a_capture_needs_its_whole_lead(void)
{
    ASSERT_EQ(PFC_FORMAT_CAPTURE, pfc_detect(TEXT("me@pfc:~$ run\n[0.5] @pfc1 ..")));
    ASSERT_EQ(PFC_FORMAT_INSTR_TEXT, pfc_detect(TEXT("?play@pfc@@YAXXZ\n10\n1\n5\n")));
    PASS();
}

TEST utf16_is_named_with_or_without_its_mark(void)
{
    ASSERT_EQ(PFC_FORMAT_UTF16, pfc_detect(TEXT("\xff\xfe-\0-\0-\0")));
    ASSERT_EQ(PFC_FORMAT_UTF16, pfc_detect(TEXT("\0-\0-\0-\0\n")));
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(magic_numbers_settle_it);
    RUN_TEST(a_cut_magic_number_is_not_taken_for_text);
    RUN_TEST(text_goes_by_its_first_line_of_content);
    RUN_TEST(a_capture_needs_its_whole_lead);
    RUN_TEST(utf16_is_named_with_or_without_its_mark);
    GREATEST_MAIN_END();
}
