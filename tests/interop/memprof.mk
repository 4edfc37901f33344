$(BUILD)/tests/interop/memprof_formats.result: $(call kit,m0 armeb)
