device_test = $(BUILD)/tests/interop/device_$1.result

$(call device_test,counters): $(call kit,m0 m3 aarch64 armeb rv32)
$(call device_test,firmware): $(call kit,m0 m3)
$(call device_test,logs) $(call device_test,check): $(call kit,m3)
$(call device_test,guide): $(call kit,m0)
