# Builds profcodec from another project's Makefile, with that project's compiler:
#
#     PROFCODEC_PARTS = cortex_m newlib_heap
#     include profcodec/port/make/profcodec.mk
#
#     main.o: CPPFLAGS += $(PROFCODEC_CPPFLAGS)
#     firmware.elf: main.o $(PROFCODEC_LIBRARY)
#             $(CC) $(CFLAGS) $(PROFCODEC_LDFLAGS) -T firmware.ld $^ -o $@
#
# The parts are `core`, the whole library; `hooks`, the recorders and the MemProf codec for any
# processor; `cortex_m`, the same with its port; and `newlib_heap`, beside either of those.
# Set PROFCODEC_PARTS and PROFCODEC_BUILD before the include.

PROFCODEC_DIR := $(patsubst %port/make/profcodec.mk,%.,$(lastword $(MAKEFILE_LIST)))
PROFCODEC_PARTS ?= core
PROFCODEC_BUILD ?= build/profcodec
# The library itself is never instrumented.
PROFCODEC_CFLAGS ?= $(filter-out -fprofile-% -fcs-profile-% -fcoverage-% -fmemory-profile%,$(CFLAGS))

include $(PROFCODEC_DIR)/port/make/sources.mk

profcodec.unknown := $(filter-out core hooks cortex_m newlib_heap,$(PROFCODEC_PARTS))
$(if $(profcodec.unknown),$(error PROFCODEC_PARTS has $(profcodec.unknown), \
	but the parts are core, hooks, cortex_m and newlib_heap))
profcodec.is_firmware := $(filter-out core,$(PROFCODEC_PARTS))
profcodec.parts := $(PROFCODEC_PARTS) $(if $(profcodec.is_firmware),device hooks)

PROFCODEC_LIBRARY := $(PROFCODEC_BUILD)/libprofcodec.a
PROFCODEC_CPPFLAGS := -I$(PROFCODEC_DIR)/include
PROFCODEC_SOURCES := $(sort $(wildcard $(addprefix $(PROFCODEC_DIR)/,\
	$(foreach part,$(profcodec.parts),$(profcodec.$(part))))))

# PROFCODEC_FRAGMENT picks the folder of the profcodec.ld that a linker script includes.
PROFCODEC_FRAGMENT ?= capture
profcodec.link = -L$(PROFCODEC_DIR)/port/linker/$(PROFCODEC_FRAGMENT) -Wl,--build-id,--gc-sections
profcodec.wrap := $(foreach name,$(profcodec.newlib_wrapped),-Wl,--wrap=$(name))
PROFCODEC_LDFLAGS = $(if $(profcodec.is_firmware),$(profcodec.link)) \
	$(if $(filter newlib_heap,$(PROFCODEC_PARTS)),$(profcodec.wrap))

profcodec.objects := $(PROFCODEC_SOURCES:$(PROFCODEC_DIR)/%.c=$(PROFCODEC_BUILD)/%.o)
profcodec.default_goal := $(.DEFAULT_GOAL)

# Named for the parts, so that the library is made again when one is dropped.
profcodec.stamp := $(PROFCODEC_BUILD)/parts$(subst $() ,,$(addprefix .,$(PROFCODEC_PARTS)))

$(PROFCODEC_LIBRARY): $(profcodec.objects) $(profcodec.stamp)
	@rm -f $@
	$(AR) qcs $@ $(profcodec.objects)

$(profcodec.stamp):
	@mkdir -p $(@D) && rm -f $(@D)/parts.* && touch $@

$(profcodec.objects): $(PROFCODEC_BUILD)/%.o: $(PROFCODEC_DIR)/%.c
	@mkdir -p $(@D)
	$(CC) $(PROFCODEC_CFLAGS) -std=c11 -ffunction-sections -fdata-sections $(PROFCODEC_CPPFLAGS) \
		-I$(PROFCODEC_DIR)/src -MMD -MP -c $< -o $@

-include $(profcodec.objects:.o=.d)
.DEFAULT_GOAL := $(profcodec.default_goal)
