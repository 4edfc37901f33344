# The unit tests on the emulated targets, and lint for the code that only they compile.

UNIT_TARGETS := m0 m3 aarch64 armeb
unit_results_on = $(UNIT_SOURCES:%.c=$(BUILD)/$1/%.result)
RESULTS += $(foreach target,$(UNIT_TARGETS),$(call unit_results_on,$(target)))

define unit_tests_on
$(UNIT_SOURCES:%.c=$(BUILD)/$1/%.elf): $(BUILD)/$1/%.elf: $(BUILD)/$1/obj/%.o $(BUILD)/$1/cc
	@mkdir -p $$(@D)
	@$(BUILD)/$1/cc $$< -o $$@

$(call unit_results_on,$1): %.result: %.elf $(BUILD)/$1/run FORCE
	$$(call record,$(BUILD)/$1/run $$<)
endef
$(foreach target,$(UNIT_TARGETS),$(eval $(call unit_tests_on,$(target))))

.PHONY: emulated
emulated: ## Run the unit tests under QEMU; ON='m0 m3 aarch64 armeb' and ONLY=PREFIX pick some
	$(call tally,$(foreach target,$(or $(ON),$(UNIT_TARGETS)),\
		$(filter $(BUILD)/$(target)/tests/unit/$(ONLY)%,$(call unit_results_on,$(target)))))

TARGET_LINTED := $(call lint_results_of,$(SHARED_PORT_SOURCES) $(CORTEX_M_SOURCES) \
	$(QEMU_USER_SOURCES) $(call sources_in,port/boards port/firmware tests/firmware tests/size tests/demo))
LINTED += $(TARGET_LINTED)
$(TARGET_LINTED): LINT_GCC = arm-none-eabi-gcc -mthumb $(m0.cpu)
$(TARGET_LINTED): LINT_TARGET = $(m0.flags)
$(TARGET_LINTED): LINT_FLAGS = $(CORE_FLAGS) -Iport $(TEST_INCLUDES)
