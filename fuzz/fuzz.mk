# Every .c file here is one libFuzzer harness. `seeds/NAME.sh`, run in an empty folder with the tool
# on the path, makes its first inputs from our own fixtures; `NAME.dict` is optional.

FUZZ_SECONDS ?= 60
FUZZ_BUILD := $(BUILD)/fuzz
FUZZ_CFLAGS ?= -O1 -gline-tables-only -fsanitize=address,undefined -fno-sanitize-recover=all \
	-DPFC_POISON_ARENAS
FUZZERS := $(patsubst fuzz/%.c,%,$(wildcard fuzz/*.c))
FUZZ_RESULTS := $(FUZZERS:%=$(FUZZ_BUILD)/%.result)
RESULTS += $(FUZZ_RESULTS)

# $1 is the harness, $2 the folder for what it finds, and $3 says when to stop.
run_fuzzer = mkdir -p $2 && $(FUZZ_BUILD)/$1 $3 -timeout=10 -rss_limit_mb=2048 -max_len=16384 \
	-artifact_prefix=$(FUZZ_BUILD)/$1- $(addprefix -dict=,$(wildcard fuzz/$1.dict)) \
	$2 $(FUZZ_BUILD)/$1.seeds

.PHONY: fuzz
fuzz: $(addprefix fuzz-,$(filter $(ONLY)%,$(FUZZERS))) ## Fuzz each reader for FUZZ_SECONDS; ONLY=PREFIX picks some

fuzz-%: $(FUZZ_BUILD)/% $(FUZZ_BUILD)/%.seeds
	$(call run_fuzzer,$*,$(FUZZ_BUILD)/$*.corpus,-max_total_time=$(FUZZ_SECONDS))

$(FUZZ_RESULTS): $(FUZZ_BUILD)/%.result: $(FUZZ_BUILD)/% $(FUZZ_BUILD)/%.seeds FORCE
	rm -rf $<.brief
	$(call record,$(call run_fuzzer,$*,$<.brief,-seed=1 -runs=20000 -max_total_time=4) && \
		echo "Pass: 1$(comma) fail: 0$(comma) skip: 0.")
comma := ,

$(FUZZ_BUILD)/%.seeds: fuzz/seeds/%.sh $(TOOL)
	rm -rf $@ && mkdir -p $@
	cd $@ && ROOT=$(CURDIR) BUILD=$(abspath $(BUILD)) PATH=$(abspath $(BUILD)):$$PATH MAKEFLAGS= \
		sh -e $(CURDIR)/$<

$(FUZZ_BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	clang-$(LLVM) $(HOST_FLAGS) -Itests $(FUZZ_CFLAGS) -fsanitize=fuzzer-no-link -MMD -MP -c $< -o $@

$(eval $(call made_of,$(FUZZ_BUILD)/libprofcodec.a,$(CORE_SOURCES:%.c=$(FUZZ_BUILD)/obj/%.o)))
$(FUZZ_BUILD)/libprofcodec.a:
	rm -f $@ && $(AR) qcs $@ $(MEMBERS)

$(FUZZERS:%=$(FUZZ_BUILD)/%): $(FUZZ_BUILD)/%: $(FUZZ_BUILD)/obj/fuzz/%.o $(FUZZ_BUILD)/libprofcodec.a
	clang-$(LLVM) $(FUZZ_CFLAGS) -fsanitize=fuzzer -fuse-ld=lld $^ -o $@
