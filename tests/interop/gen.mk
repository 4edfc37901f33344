# The tests, the fuzzers' seeds and the benchmark of `gen` make their traces with this.
TRACER := $(BUILD)/tests/bench/trace

$(TRACER): $(LIBRARY) $(call objects_of,tests/bench/trace.c src/cli/program.c src/cli/input.c \
		src/cli/support.c $(POSIX_SOURCES))
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -pthread $(filter %.o,$^) $(LIBRARY) -o $@

$(call results_of,$(wildcard tests/interop/gen_*.c)) bench: $(TRACER)
$(BUILD)/seeds/gen: $(TRACER)
