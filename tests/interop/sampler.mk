$(BUILD)/tests/interop/sampler_firmware.result: $(call kit,m0 m3 m4f)
$(BUILD)/tests/interop/sampler_stb.result: $(call kit,m3)
