pgo.flags := -fprofile-generate
pgo.defines := -DVALUE_SLOTS=$(or $(VALUE_SLOTS),$(if $(filter microbit,$(BOARD)),64,4096))
