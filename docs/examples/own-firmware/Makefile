CC = clang-22
CFLAGS = --target=thumbv7m-none-eabi -mcpu=cortex-m3 -isystem /usr/lib/arm-none-eabi/include -Os -g \
	-fno-omit-frame-pointer -fno-optimize-sibling-calls
LINK = arm-none-eabi-gcc -mcpu=cortex-m3 -nostartfiles -Wl,-z,noexecstack,--no-enum-size-warning

PROFCODEC_PARTS = cortex_m newlib_heap
include $(PROFCODEC)/port/make/profcodec.mk

firmware.elf: board.o logger.o main.o $(PROFCODEC_LIBRARY)
	$(LINK) $(PROFCODEC_LDFLAGS) -T board.ld $^ -o $@

logger.o: CFLAGS += -fprofile-instr-generate -fcoverage-mapping
main.o: CPPFLAGS += $(PROFCODEC_CPPFLAGS)
