# The emulated targets. For each, `$(call kit,TARGET)` makes two commands:
#
#   build/TARGET/cc a.c b.c -o x.elf   clang with the target's flags, start-up code and libraries
#   build/TARGET/run x.elf             QEMU, for at most $TIMEOUT seconds; exits as `main` does
#
# $CLANG picks another release of the compiler, and -Lport/linker/standalone the other fragment.

BOARD_TARGETS := m0 m3 m4f
USER_TARGETS := aarch64 armeb rv32
kit = $(foreach target,$1,$(BUILD)/$(target)/cc $(BUILD)/$(target)/run)

m0.triple := thumbv6m-none-eabi
m0.cpu := -mcpu=cortex-m0
m0.machine := microbit
m0.board := microbit

m3.triple := thumbv7m-none-eabi
m3.cpu := -mcpu=cortex-m3
m3.machine := mps2-an385
m3.board := mps2
# QEMU warns if the board's Ethernet has no peer, so it gets one that reaches nothing.
# With IPv6, that one would complain every ten minutes that the board does not listen.
m3.options := -nic user,restrict=on,ipv6=off

m4f.triple := thumbv7em-none-eabihf
m4f.cpu := -mcpu=cortex-m4 -mfpu=fpv4-sp-d16 -mfloat-abi=hard
m4f.machine := mps2-an386
m4f.board := mps2
m4f.options := $(m3.options)

aarch64.triple := aarch64-none-elf
aarch64.qemu := qemu-aarch64

armeb.triple := armebv7a-none-eabi
armeb.cpu := -mcpu=cortex-a15 -mfloat-abi=softfp -meabi gnu
armeb.qemu := qemu-armeb

rv32.triple := riscv32-none-elf
rv32.cpu := -march=rv32imafdc -mabi=ilp32d
rv32.qemu := qemu-riscv32

# Targets that run no unit tests build only what firmware uses of the core.
m4f.core = $(call sources_of,device)
rv32.core = $(call sources_of,device)

NEWLIB_HEADERS := -isystem /usr/lib/arm-none-eabi/include/nano -isystem /usr/lib/arm-none-eabi/include
gcc_library = $(shell arm-none-eabi-gcc -mthumb $($1.cpu) -print-file-name=$2)
newlib_of = $(foreach name,libc_nano.a libm.a libnosys.a libgcc.a,$(call gcc_library,$1,$(name)))

SHARED_PORT_SOURCES := $(call sources_in,port/semihost port/clang-abi)
CORTEX_M_SOURCES := $(call sources_in,port/cortex-m port/heap)
QEMU_USER_SOURCES := $(call sources_in,port/qemu-user)

define board_target
$1.flags = --target=$$($1.triple) $$($1.cpu) $$(NEWLIB_HEADERS)
$1.port = $$(SHARED_PORT_SOURCES) $$(CORTEX_M_SOURCES) port/boards/$$($1.board).c
$1.link = -L$$(CURDIR)/port -T $$(CURDIR)/port/boards/$$($1.board).ld -Wl,--target2=rel
$1.libc = $$(call newlib_of,$1)
$1.qemu = qemu-system-arm -M $$($1.machine) -display none -monitor none -serial stdio \
	$$($1.options) -semihosting -icount shift=6,sleep=off -kernel
endef

define user_target
$1.flags = --target=$$($1.triple) $$($1.cpu) -ffreestanding
$1.port = $$(SHARED_PORT_SOURCES) $$(QEMU_USER_SOURCES)
$1.link = -static -T $$(CURDIR)/port/qemu-user/sections.ld
endef

$(foreach target,$(BOARD_TARGETS),$(eval $(call board_target,$(target))))
$(foreach target,$(USER_TARGETS),$(eval $(call user_target,$(target))))

# The core and the port in one archive: build/$1/libprofcodec.a for target $2, with flags $3 and the
# core's sources $4. The call graph's section is for `make size`.
define target_library
$(BUILD)/$1/obj/%.o: %.c port/targets.mk
	@mkdir -p $$(@D)
	@clang-$$(LLVM) $$($2.flags) $$(CORE_FLAGS) -Iport $$(TEST_INCLUDES) $3 -gline-tables-only \
		$(if $($2.board),-fexperimental-call-graph-section) -MMD -MP -c $$< -o $$@

$(call made_of,$(BUILD)/$1/libprofcodec.a,$(patsubst %.c,$(BUILD)/$1/obj/%.o,$4 $($2.port)))
$(BUILD)/$1/libprofcodec.a:
	@rm -f $$@ && llvm-ar-$$(LLVM) qcs $$@ $$(MEMBERS)
endef

ALL_TARGETS := $(BOARD_TARGETS) $(USER_TARGETS)
$(foreach target,$(ALL_TARGETS),$(eval \
	$(call target_library,$(target),$(target),-Os,$(or $($(target).core),$(CORE_SOURCES)))))

write_command = @printf '\#!/bin/sh\nexec %s\n' '$(strip $1)' >$@.new && chmod +x $@.new && mv $@.new $@

$(ALL_TARGETS:%=$(BUILD)/%/cc): $(BUILD)/%/cc: $(BUILD)/%/libprofcodec.a port/targets.mk \
		$(wildcard port/*/*.ld port/linker/*/*.ld)
	$(call write_command,$${CLANG:-clang-$(LLVM)} $($*.flags) -Os -ffunction-sections -fdata-sections \
		-Qunused-arguments -nostdlib -noprofilelib --ld-path=ld.lld-$(LLVM) $(LINK_FLAGS) $($*.link) \
		"$$@" $(addprefix -I$(CURDIR)/,include port src tests) -L$(CURDIR)/port/linker/capture \
		$(call linker_group,$(abspath $<) $($*.libc)))
LINK_FLAGS := -Wl,--gc-sections,--build-id=fast
linker_group = $(addprefix -Xlinker ,--start-group $1 --end-group)

$(ALL_TARGETS:%=$(BUILD)/%/run): $(BUILD)/%/run: port/targets.mk
	@mkdir -p $(@D)
	$(call write_command,timeout --foreground --verbose $${TIMEOUT:-60} $($*.qemu) "$$@" </dev/null)

include port/firmware/firmware.mk
