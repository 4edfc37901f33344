# Every .c file here is a program that uses one part of the library, with its budgets beside it.
# measure.sh says what is counted.

SIZE_PROGRAMS := $(wildcard tests/size/*.c)
SIZE_RESULTS := $(call results_of,$(SIZE_PROGRAMS))
RESULTS += $(SIZE_RESULTS) $(BUILD)/tests/size/symbols.result

$(foreach target,m0 m3,$(eval $(call target_library,$(target)-Oz,$(target),-Oz,\
	$(call sources_of,device))))

measure_size = BUILD=$(BUILD) LLVM=$(LLVM) FLAGS='$(CORE_FLAGS) -Iport -Itests' \
	$(foreach target,m0 m3,FLAGS_$(target)='$($(target).flags)' LIBC_$(target)='$($(target).libc)') \
	sh tests/size/measure.sh $1

# The libraries that a program's budgets name.
size_libraries_of = $(patsubst %,$(BUILD)/%/libprofcodec.a,$(subst -Os,,\
	$(shell sed -n 's/.*Budget: \([a-z0-9]*\) \(-O.\).*/\1\2/p' $1)))
$(foreach program,$(SIZE_PROGRAMS),\
	$(eval $(call results_of,$(program)): $(call size_libraries_of,$(program))))

$(SIZE_RESULTS): $(BUILD)/%.result: %.c FORCE
	@mkdir -p $(@D)
	$(call record,$(call measure_size,$<))

$(BUILD)/tests/size/symbols.result: $(BUILD)/m0/libprofcodec.a FORCE
	@mkdir -p $(@D)
	$(call record,LLVM=$(LLVM) sh tests/size/symbols.sh $(call gcc_library,m0,libgcc.a) \
		$(CORE_SOURCES:%.c=$(BUILD)/m0/obj/%.o))

.PHONY: size
size: CHOSEN = $(filter $(BUILD)/tests/size/$(ONLY)%,$(SIZE_RESULTS) $(BUILD)/tests/size/symbols.result)
size: ## Print the flash, RAM and stack that each use takes on a Cortex-M; ONLY=PREFIX picks some
	+@$(MAKE) -s $(CHOSEN)
	@echo 'Bytes used / allowed'
	@printf '| %-40s | %-6s | %-13s | %-9s | %-9s |\n' Program Build Flash RAM Stack
	@echo '|------------------------------------------|--------|---------------|-----------|-----------|'
	@grep -h '^|' $(CHOSEN); sh tests/support/tally.sh $(CHOSEN)
