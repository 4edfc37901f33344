# The sources of each part, as patterns from the top of the tree. The Makefile, profcodec.mk, CMake
# and the two-file form all take them from here. CMake reads only `profcodec.PART += PATTERN...`.

# The whole library.
profcodec.core += src/base/*.c src/coding/*.c src/format/*.c src/format/*/*.c src/binary/*.c
profcodec.core += src/binary/*/*.c src/profile/*.c src/profile/*/*.c src/record/*.c

# port.h on a system with a C library, and the command-line tool.
profcodec.host += port/posix/port.c
profcodec.tool += src/cli/*.c src/cli/*/*.c port/posix/*.c

# As much of the library as firmware has a use for: the recorders and the MemProf codec.
profcodec.device += src/base/*.c src/coding/*.c src/record/*.c src/format/memprof/*.c
profcodec.device += src/format/canonical_name.c src/format/container*.c src/format/names_*.c
profcodec.device += src/format/releases.c src/format/table_*.c src/format/yaml_*.c
profcodec.device += src/format/capture/capture_write.c src/format/capture/log_read.c
profcodec.device += src/format/instr/record_write.c src/format/instr/summary_write.c
profcodec.device += src/profile/heap/hotness.c src/profile/heap/load.c src/profile/heap/merge.c

# What instrumented code calls, on any processor.
profcodec.hooks += port/clang-abi/*.c port/heap/accesses.c port/heap/recorder.c

# Interrupt masks and the sampler's timer.
profcodec.cortex_m += port/cortex-m/interrupts.c port/cortex-m/sampler.c port/cortex-m/systick.c

# The heap recorder's hold on newlib's allocator, and the functions that it wraps.
profcodec.newlib_heap += port/heap/newlib.c
profcodec.newlib_wrapped += malloc calloc realloc free strdup strndup memalign aligned_alloc
