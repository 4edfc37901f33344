# Builds of the core and the tool that watch themselves run, each in $(BUILD)/NAME.

FLAVORS := asan asan32 msan tsan coverage
asan.flags := -fsanitize=address,undefined,fuzzer-no-link -DPFC_POISON_ARENAS
# Debian keeps the kernel's headers, which suit both widths, in the 64-bit folder.
asan32.flags := $(asan.flags) -m32 -idirafter /usr/include/x86_64-linux-gnu
msan.flags := -fsanitize=memory,fuzzer-no-link -DPFC_POISON_ARENAS
tsan.flags := -fsanitize=thread
COVERAGE := $(abspath $(BUILD))/coverage
coverage.flags := -fprofile-instr-generate=$(COVERAGE)/runs/%2m.profraw -fcoverage-mapping \
	-fprofile-update=atomic

compile_as = clang-$(LLVM) -O1 -gline-tables-only -fno-sanitize-recover=all $($1.flags)
link_as = @mkdir -p $(@D) && $(call compile_as,$1) -fuse-ld=lld -pthread $2 $^ -o $@
objects_in = $(patsubst %.c,$(BUILD)/$1/obj/%.o,$2)

define flavor_rules
$(BUILD)/$1/obj/%.o: %.c
	@mkdir -p $$(@D)
	@$(call compile_as,$1) $(HOST_FLAGS) $(TEST_INCLUDES) $$(UNCOUNTED) -MMD -MP -c $$< -o $$@

$(call made_of,$(BUILD)/$1/libprofcodec.a,$(call objects_in,$1,$(CORE_SOURCES)))
$(BUILD)/$1/libprofcodec.a:
	@rm -f $$@ && $(AR) qcs $$@ $$(MEMBERS)

$(BUILD)/$1/profcodec: $(call objects_in,$1,$(CLI_SOURCES) $(POSIX_SOURCES)) $(BUILD)/$1/libprofcodec.a
	$$(call link_as,$1)

$(TEST_SOURCES:%.c=$(BUILD)/$1/%): $(BUILD)/$1/%: $(BUILD)/$1/obj/%.o \
		$(call objects_in,$1,$(SUPPORT_SOURCES)) $(BUILD)/$1/libprofcodec.a
	$$(call link_as,$1)

$(FUZZERS:%=$(BUILD)/$1/fuzz/%): $(BUILD)/$1/%: $(BUILD)/$1/obj/%.o $(BUILD)/$1/libprofcodec.a
	$$(call link_as,$1,-fsanitize=fuzzer)
$(BUILD)/$1/fuzz/commands: $(call objects_in,$1,fuzz/tool/process.c \
	$(filter-out %/main.c,$(CLI_SOURCES)) $(POSIX_SOURCES))
$(BUILD)/$1/obj/fuzz/tool/process.o: UNCOUNTED := -fno-sanitize=fuzzer-no-link
endef
$(foreach name,$(FLAVORS),$(eval $(call flavor_rules,$(name))))

# ---- Sweeps ----

SWEEP_RESULTS := $(call results_of,$(SWEEP_SOURCES))
RESULTS += $(SWEEP_RESULTS) $(BUILD)/tests/sweep/complete.result

.PHONY: sweep
sweep: ## Run the API with every arena size, sink failure and cut of its input; ONLY=PREFIX picks some
	$(call tally,$(filter $(BUILD)/tests/sweep/$(ONLY)%,$(RESULTS)))

$(SWEEP_RESULTS): $(BUILD)/%.result: $(BUILD)/asan/% $(SEEDS) FORCE
	@mkdir -p $(@D)
	$(call record,(cd $(BUILD)/seeds && $(abspath $<)))

$(BUILD)/tests/sweep/complete.result: tests/sweep/complete.sh FORCE
	@mkdir -p $(@D)
	$(call record,sh $<)

# ---- Coverage ----

COVERED_TESTS = $(addprefix $(BUILD)/coverage/,$(basename $(filter \
	$(foreach kind,unit unit/large sweep,tests/$(kind)/$(ONLY)%),$(TEST_SOURCES))))
COVERED_FUZZERS = $(addprefix $(BUILD)/coverage/fuzz/,$(filter $(ONLY)%,$(FUZZERS)))

.PHONY: coverage
coverage: $(TOOL) $(SEEDS) ## Measure what the tests and the fuzzers' findings reach; ONLY=PREFIX picks some
	+@$(MAKE) -s $(PARALLEL) $(BUILD)/coverage/profcodec $(COVERED_TESTS) $(COVERED_FUZZERS)
	@rm -rf $(COVERAGE)/runs
	+-@$(MAKE) interop UNDER=coverage
	@BUILD=$(abspath $(BUILD)) CORPUS=$(abspath $(CORPUS)) sh tests/instrumented/coverage.sh \
		$(abspath $(COVERED_TESTS) $(COVERED_FUZZERS))
