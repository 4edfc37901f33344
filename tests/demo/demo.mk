.PHONY: demo
demo: $(TOOL) $(call kit,m0) ## Profile firmware on an emulated board: coverage, heap and samples
	@MAKEFLAGS= bash tests/demo/demo.sh $(BUILD) $(BUILD)/demo
