$(BUILD)/tests/interop/device_heap.result: $(call kit,m0 m3)
