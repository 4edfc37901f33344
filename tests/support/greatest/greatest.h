/* A stand-in for greatest 1.5, the C test framework. It is not greatest's code: it implements the
 * documented macros that our tests use, and needs no C library, so the tests run on bare metal.
 * `make unit GREATEST=DIR` builds them against the real header in DIR instead. */
#ifndef GREATEST_H
#define GREATEST_H

#include "base/print.h"
#include "profcodec/port.h"

typedef enum greatest_test_res {
    GREATEST_TEST_RES_PASS,
    GREATEST_TEST_RES_FAIL,
    GREATEST_TEST_RES_SKIP
} greatest_test_res;

typedef struct greatest_run_info {
    unsigned totals[3];
    const char *file, *message;
    unsigned line;
} greatest_run_info;

extern greatest_run_info greatest_info;

static inline greatest_test_res greatest_end(greatest_test_res result, const char *message,
                                             const char *file, unsigned line)
{
    greatest_info.message = message;
    greatest_info.file = file;
    greatest_info.line = line;
    return result;
}

static inline void greatest_record(const char *name, greatest_test_res result)
{
    pfc_sink out = {.write = pfc_port_console_write};
    greatest_info.totals[result]++;
    if (result == GREATEST_TEST_RES_PASS) return;
    pfc_put_text(&out, result == GREATEST_TEST_RES_FAIL ? "FAIL " : "SKIP ");
    pfc_put_text(&out, name);
    PFC_PUT(&out, ": ");
    pfc_put_text(&out, greatest_info.message);
    PFC_PUT(&out, " (");
    pfc_put_text(&out, greatest_info.file);
    PFC_PUT(&out, ":");
    pfc_put_decimal(&out, greatest_info.line);
    PFC_PUT(&out, ")\n");
}

static inline int greatest_report(void)
{
    static const char *const labels[] = {"Pass: ", ", fail: ", ", skip: "};
    pfc_sink out = {.write = pfc_port_console_write};
    for (size_t i = 0; i < PFC_COUNT(labels); i++) {
        pfc_put_text(&out, labels[i]);
        pfc_put_decimal(&out, greatest_info.totals[i]);
    }
    PFC_PUT(&out, ".\n");
    return greatest_info.totals[GREATEST_TEST_RES_FAIL] != 0;
}

#define GREATEST_MAIN_DEFS() greatest_run_info greatest_info
#define GREATEST_MAIN_BEGIN() ((void)argc, (void)argv)
#define GREATEST_MAIN_END() return greatest_report()

#define TEST static enum greatest_test_res
#define RUN_TEST(test) greatest_record(#test, test())
#define RUN_TEST1(test, argument) greatest_record(#test "(" #argument ")", test(argument))

#define PASS() return GREATEST_TEST_RES_PASS
#define FAILm(message) return greatest_end(GREATEST_TEST_RES_FAIL, message, __FILE__, __LINE__)
#define SKIPm(message) return greatest_end(GREATEST_TEST_RES_SKIP, message, __FILE__, __LINE__)

/* Runs a helper that is itself a TEST, and ends the caller unless it passes. */
#define CHECK_CALL(call)                                                       \
    do {                                                                       \
        greatest_test_res greatest_result = (call);                            \
        if (greatest_result != GREATEST_TEST_RES_PASS) return greatest_result; \
    } while (0)

#define ASSERTm(message, condition)       \
    do {                                  \
        if (!(condition)) FAILm(message); \
    } while (0)

#define ASSERT(condition) ASSERTm(#condition, condition)
#define ASSERT_FALSE(condition) ASSERTm(#condition, !(condition))
#define ASSERT_EQ(expected, got) ASSERTm(#expected " != " #got, (expected) == (got))
#define ASSERT_STR_EQ(expected, got) \
    ASSERTm(#expected " != " #got, pfc_bytes_equal(pfc_bytes_of(expected), pfc_bytes_of(got)))
#define ASSERT_MEM_EQ(expected, got, size) \
    ASSERTm(#expected " != " #got, memcmp(expected, got, size) == 0)

#endif
