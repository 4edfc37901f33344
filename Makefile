# `make` needs only a C compiler. `make help` lists the rest.

BUILD ?= build
# One spelling for each folder, or the dependency files would name other targets.
override BUILD := $(patsubst $(CURDIR)/%,%,$(abspath $(BUILD)))
CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
CORE_FLAGS := -std=c11 -Iinclude -Isrc -ffunction-sections -fdata-sections $(WARNINGS)
HOST_FLAGS := $(CORE_FLAGS) -Iport -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64

include port/make/sources.mk
sources_of = $(sort $(wildcard $(profcodec.$1)))
sources_in = $(sort $(wildcard $(foreach dir,$1,$(dir)/*.c $(dir)/*/*.c)))
objects_of = $(patsubst %.c,$(BUILD)/obj/%.o,$1)

CORE_SOURCES := $(call sources_of,core)
POSIX_SOURCES := $(filter port/%,$(call sources_of,tool))
CLI_SOURCES := $(filter src/%,$(call sources_of,tool))
LIBRARY := $(BUILD)/libprofcodec.a
TOOL := $(BUILD)/profcodec

.PHONY: all lib setup clean help FORCE
.DELETE_ON_ERROR:
MAKEFLAGS += --no-builtin-rules --no-print-directory
# Named goals take turns, since most start a make of their own and would build the same files.
ifneq ($(word 2,$(filter-out $(BUILD)/% /%,$(MAKECMDGOALS))),)
.NOTPARALLEL:
endif

all: $(TOOL) $(LIBRARY) ## Build the tool and the library

lib: $(LIBRARY) ## Build the core alone; set CC and CFLAGS to cross-compile

setup: ## Install the Debian packages that the demo and the tests need, if any is missing
	@sh tests/support/setup.sh

clean: ## Remove the build folder
	rm -rf $(BUILD)

help: ## List the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' $(filter-out %.d,$(MAKEFILE_LIST)) | expand -t 12

# A recipe that keeps $TEXT in its target, and touches the file only when the text changes.
remember = @[ "$$(cat $@ 2>/dev/null)" = "$$TEXT" ] || { mkdir -p $(@D); rm -f $@; echo "$$TEXT" >$@; }

# $1 is made of the files $2, and again when one joins or leaves the list, however old that file is.
define made_of
$1: $2 $1.list
$1.list: export TEXT = $(strip $2)
$1.list: FORCE
	$$(remember)
endef
MEMBERS = $(filter-out %.list,$^)

$(eval $(call made_of,$(LIBRARY),$(call objects_of,$(CORE_SOURCES))))
$(LIBRARY):
	@rm -f $@
	$(AR) qcs $@ $(MEMBERS)

$(eval $(call made_of,$(TOOL),$(call objects_of,$(CLI_SOURCES) $(POSIX_SOURCES)) $(LIBRARY)))
$(TOOL):
	$(CC) $(CFLAGS) $(LDFLAGS) -pthread $(MEMBERS) -o $@

FLAGS = $(HOST_FLAGS)
$(call objects_of,$(CORE_SOURCES)): FLAGS = $(CORE_FLAGS)

$(BUILD)/obj/%.o: %.c $(BUILD)/obj/compiler
	@mkdir -p $(@D)
	$(CC) $(FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

# Changes when the compiler or its flags do, so that host and cross objects never mix.
$(BUILD)/obj/compiler: export TEXT = $(CC) $(CPPFLAGS) $(CFLAGS) $(GREATEST)
$(BUILD)/obj/compiler: FORCE
	$(remember)

include $(wildcard port/*.mk) tests/tests.mk fuzz/fuzz.mk $(wildcard tests/*/*.mk)
-include $(shell find $(BUILD) \( -name llvm-23 -o -name '*.work' \) -prune -o -name '*.d' -print 2>/dev/null)
