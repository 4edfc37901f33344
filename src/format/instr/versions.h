/* The first indexed version that has each kind of data. */
#ifndef PFC_FORMAT_INSTR_VERSIONS_H
#define PFC_FORMAT_INSTR_VERSIONS_H

enum {
    PFC_COUNTER_COUNT_SINCE = 2, /* And with it several records for one name. */
    PFC_VALUES_SINCE = 3,
    PFC_BITMAP_SINCE = 11,
    PFC_LOOP_ENTRIES_SINCE = 11, /* Older releases take the flag for part of the version. */
    PFC_VTABLES_SINCE = 12,
    PFC_PACKED_BITMAP_SINCE = 14 /* And with it uniformity bits, for GPU code. */
};

/* The first raw version with uniform counters, which only GPU code uses. */
enum { PFC_RAW_UNIFORM_COUNTERS_SINCE = 11 };

#endif
