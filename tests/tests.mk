# Every .c file in tests/unit, tests/interop and tests/sweep is one greatest program.

LLVM := 22
JOBS := $(shell getconf _NPROCESSORS_ONLN)
PARALLEL = $(if $(findstring -j,$(MAKEFLAGS)),,-j$(JOBS))
GREATEST ?= tests/support/greatest
TEST_INCLUDES := -I$(GREATEST) -Itests

UNIT_SOURCES := $(wildcard tests/unit/*.c)
LARGE_UNIT_SOURCES := $(wildcard tests/unit/large/*.c)
INTEROP_SOURCES := $(wildcard tests/interop/*.c)
SWEEP_SOURCES := $(wildcard tests/sweep/*.c)
TEST_SOURCES := $(UNIT_SOURCES) $(LARGE_UNIT_SOURCES) $(INTEROP_SOURCES) $(SWEEP_SOURCES)
SUPPORT_SOURCES := $(wildcard tests/support/*.c) $(POSIX_SOURCES)
TEST_ENVIRONMENT := ROOT=$(CURDIR) BUILD=$(abspath $(BUILD)) MAKEFLAGS=
programs_of = $(patsubst %.c,$(BUILD)/%,$1)

# A check is a file of greatest's output, made anew on every run. It never fails its rule: `tally`
# judges all the results, so that one failure does not hide the next.
results_of = $(patsubst %.c,$(BUILD)/%.result,$1)
record = { $1; } >$@ 2>&1 || echo "exit status $$?" >>$@
tally = +@$(MAKE) -s $(PARALLEL) $1 && sh tests/support/tally.sh $1

UNIT_RESULTS := $(call results_of,$(UNIT_SOURCES) $(LARGE_UNIT_SOURCES))
INTEROP_RESULTS := $(call results_of,$(INTEROP_SOURCES))
# The other .mk files add theirs.
RESULTS = $(INTEROP_RESULTS) $(UNIT_RESULTS)

.PHONY: test unit interop bench lint format

test: ## Run every test: host, emulated targets, LLVM's tools, sizes and brief fuzzing
	$(call tally,$(RESULTS))

unit: ## Run the unit tests on the host; needs only a C compiler
	$(call tally,$(UNIT_RESULTS))

interop: ## Run the tool against LLVM's; ONLY=PREFIX picks programs, and UNDER=asan or tsan a build
	$(call tally,$(filter $(BUILD)/tests/interop/$(ONLY)%,$(INTEROP_RESULTS)))

bench: all ## Time the tool and the library beside LLVM's; ONLY=PREFIX picks scripts
	@for script in tests/bench/$(ONLY)*.sh; do BUILD=$(abspath $(BUILD)) bash $$script || exit; done

$(BUILD)/obj/tests/%.o: FLAGS = $(HOST_FLAGS) $(TEST_INCLUDES)
TEST_SUPPORT := $(call objects_of,$(SUPPORT_SOURCES))

$(call programs_of,$(TEST_SOURCES)): $(BUILD)/%: $(BUILD)/obj/%.o $(TEST_SUPPORT) $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -pthread $^ -o $@

$(UNIT_RESULTS): %.result: % FORCE
	$(call record,$<)

# Each runs in an empty folder of its own, with the tool on the path.
TESTED := $(BUILD)$(UNDER:%=/%)
$(INTEROP_RESULTS): $(BUILD)/%.result: $(TESTED)/% $(TESTED)/profcodec $(TOOL) FORCE
	rm -rf $(BUILD)/$*.work && mkdir -p $(BUILD)/$*.work
	$(call record,(cd $(BUILD)/$*.work && \
		$(TEST_ENVIRONMENT) PATH=$(abspath $(TESTED)):$$PATH $(abspath $<)))

# ---- Lint ----

CODE = $(shell find include src port tests fuzz -name '*.[ch]' -o -name '*.cpp')
HOSTED_SOURCES = $(CORE_SOURCES) $(CLI_SOURCES) $(SUPPORT_SOURCES) $(TEST_SOURCES) \
	$(wildcard tests/bench/*.c fuzz/*.c fuzz/tool/*.c)
lint_results_of = $(patsubst %,$(BUILD)/lint/%.ok,$1)

# Code for another target sets these for its own files, and adds them to LINTED.
LINTED = $(call lint_results_of,$(HOSTED_SOURCES))
LINT_GCC = gcc
LINT_TARGET =
LINT_FLAGS = $(HOST_FLAGS) $(TEST_INCLUDES)

lint: ## Check format, layers, clang-tidy, and warnings from gcc and clang
	@clang-format-$(LLVM) --dry-run --Werror $(CODE)
	@sh tests/support/layers.sh
	+@$(MAKE) -s -k $(PARALLEL) $(LINTED)

$(BUILD)/lint/%.ok: % .clang-tidy
	@mkdir -p $(@D)
	$(LINT_GCC) $(LINT_FLAGS) -Werror -O1 -MMD -MP -MT $@ -MF $@.d -c $< -o /dev/null
	clang-$(LLVM) $(LINT_TARGET) $(LINT_FLAGS) -Werror -fsyntax-only $<
	clang-tidy-$(LLVM) --quiet $< -- $(LINT_TARGET) $(LINT_FLAGS) -fno-caret-diagnostics
	@touch $@

format: ## Reformat all code
	@clang-format-$(LLVM) -i $(CODE)
