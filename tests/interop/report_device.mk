$(BUILD)/tests/interop/report_device.result: $(call kit,m3)
