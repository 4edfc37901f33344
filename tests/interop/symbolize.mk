# The symbolizer has no command of its own, so its tests and its benchmark share a small driver.
$(BUILD)/tests/bench/symbolize: $(LIBRARY) \
		$(call objects_of,tests/bench/symbolize.c src/cli/program.c src/cli/input.c \
			src/cli/support.c $(POSIX_SOURCES))
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -pthread $(filter %.o,$^) $(LIBRARY) -o $@

$(call results_of,$(wildcard tests/interop/symbolize*.c)) bench: $(BUILD)/tests/bench/symbolize
