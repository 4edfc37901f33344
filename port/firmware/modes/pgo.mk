firmware.pgo.flags := -fprofile-generate
firmware.pgo.defines := -DVALUE_SLOTS=$(or $(VALUE_SLOTS),$(if $(filter microbit,$(BOARD)),64,4096))
