# What each program of tests/interop runs, beside the tool.

tests_named = $(call results_of,$(wildcard $(1:%=tests/interop/%.c)))

$(call tests_named,demo manual device_guide): $(call kit,m0)
$(call tests_named,device_logs device_check report_device sampler_stb): $(call kit,m3)
$(call tests_named,device_firmware device_heap): $(call kit,m0 m3)
$(call tests_named,sampler_firmware): $(call kit,m0 m3 m4f)
$(call tests_named,device_counters): $(call kit,m0 m3 aarch64 armeb rv32)
$(call tests_named,memprof_formats): $(call kit,m0 armeb)
$(call tests_named,threads): $(BUILD)/tsan/profcodec

# Drivers that tests share with benchmarks: one makes branch traces, and one symbolizes.
TRACER := $(BUILD)/tests/bench/trace
SYMBOLIZER := $(BUILD)/tests/bench/symbolize

$(TRACER) $(SYMBOLIZER): $(BUILD)/%: $(BUILD)/obj/%.o \
		$(call objects_of,$(addprefix src/cli/,program.c input.c output.c support.c)) \
		$(call objects_of,$(POSIX_SOURCES)) $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -pthread $^ -o $@

$(call tests_named,gen_*) $(BUILD)/seeds/gen bench: $(TRACER)
$(call tests_named,symbolize*) bench: $(SYMBOLIZER)
bench: $(SEEDS) $(call kit,m0 m3)
