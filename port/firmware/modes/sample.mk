# SAMPLE_PERIOD is in instructions. Tail calls would leave callers out of the stacks.
firmware.sample.flags := -fno-omit-frame-pointer -fno-optimize-sibling-calls -fpseudo-probe-for-profiling
firmware.sample.link := -Wl,--wrap=_write
firmware.sample.defines := -fno-omit-frame-pointer -DSAMPLE_PERIOD=$(or $(SAMPLE_PERIOD),2000) \
	-DSAMPLE_BUFFER=$(or $(SAMPLE_BUFFER),$(if $(filter microbit,$(BOARD)),1024,65536))
