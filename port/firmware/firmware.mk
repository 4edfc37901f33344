# `make firmware` builds an ordinary C program for an emulated board, with a recorder, and runs it.
#
# Each port/firmware/modes/MODE.mk is a mode. It may set
#   firmware.MODE.flags    for compiling the user's sources
#   firmware.MODE.link     for the link
#   firmware.MODE.defines  for port/firmware/modes/MODE.c
# That file, if there is one, is compiled without instrumentation. It starts its recorder in a
# constructor and writes to `firmware_console` in a destructor; see port/firmware/firmware.h.

BOARD ?= mps2-an385
MODE ?= coverage
OUT ?= $(BUILD)/firmware

FIRMWARE_MODES := $(basename $(notdir $(wildcard port/firmware/modes/*.mk)))
FIRMWARE_BOARDS := $(foreach target,$(BOARD_TARGETS),$($(target).machine))
FIRMWARE_TARGET := $(strip $(foreach target,$(BOARD_TARGETS),\
	$(if $(filter $(BOARD),$($(target).machine)),$(target))))
include $(wildcard port/firmware/modes/*.mk)

FIRMWARE_KIT = $(BUILD)/$(FIRMWARE_TARGET)
FIRMWARE_PARTS = port/firmware/firmware.c $(wildcard port/firmware/modes/$(MODE).c)
firmware_objects_of = $(foreach part,$1,'$(OUT)/.$(notdir $(part)).o')

.PHONY: firmware
firmware: $(call kit,$(FIRMWARE_TARGET)) ## Run SRC='a.c b.c' under QEMU; see docs/device.md for BOARD, MODE and OUT
	$(if $(FIRMWARE_TARGET),,$(error BOARD is one of: $(FIRMWARE_BOARDS)))
	$(if $(filter $(MODE),$(FIRMWARE_MODES)),,$(error MODE is one of: $(FIRMWARE_MODES)))
	$(if $(SRC),,$(error name the program's sources, as in SRC='a.c b.c'))
	@mkdir -p '$(OUT)' && rm -f '$(OUT)/firmware.elf' '$(OUT)/console.log'
	@$(foreach part,$(FIRMWARE_PARTS),$(FIRMWARE_KIT)/cc -g $(firmware.$(MODE).defines) \
		-c $(part) -o $(call firmware_objects_of,$(part)) &&) true
	$(FIRMWARE_KIT)/cc -g $(firmware.$(MODE).flags) $(FW_CFLAGS) $(SRC) $(call firmware_objects_of,$(FIRMWARE_PARTS)) \
		-u _printf_float $(firmware.$(MODE).link) -o '$(OUT)/firmware.elf'
	@rm $(call firmware_objects_of,$(FIRMWARE_PARTS))
	@sh port/firmware/run.sh $(FIRMWARE_KIT)/run '$(OUT)'
