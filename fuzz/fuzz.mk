# Every .c file here is one libFuzzer harness, and NAME.dict its dictionary. `seeds/NAME.sh`, run in
# an empty folder with the tool on the path, makes its first inputs from our own programs.

FUZZ_SECONDS ?= 20
FUZZ_FLAVORS := asan asan32 msan
# What the fuzzers have found. All flavors share it, and it outlasts a run.
CORPUS ?= $(BUILD)/corpus
FUZZERS := $(patsubst fuzz/%.c,%,$(wildcard fuzz/*.c))
SEEDS := $(FUZZERS:%=$(BUILD)/seeds/%)
fuzzers_in = $(foreach flavor,$1,$(addprefix $(BUILD)/$(flavor)/fuzz/,$2))

# Runs the harness $<. $1 is the folder for what it finds, and $2 says when to stop.
run_fuzzer = mkdir -p $1 && $< $2 -timeout=10 -rss_limit_mb=2048 -max_len=16384 \
	-artifact_prefix=$<- $(addprefix -dict=,$(wildcard fuzz/$(<F).dict)) $1 $(BUILD)/seeds/$(<F) && \
	echo "Pass: 1, fail: 0, skip: 0."

.PHONY: fuzz
fuzz: ## Fuzz each reader for FUZZ_SECONDS; UNDER='asan asan32 msan' and ONLY=PREFIX pick some
	$(call tally,$(addsuffix .log,\
		$(call fuzzers_in,$(or $(UNDER),$(FUZZ_FLAVORS)),$(filter $(ONLY)%,$(FUZZERS)))))

FUZZ_PROGRAMS := $(call fuzzers_in,$(FUZZ_FLAVORS),$(FUZZERS))
RESULTS += $(FUZZ_PROGRAMS:=.result)

.SECONDEXPANSION:
$(FUZZ_PROGRAMS:=.log): %.log: % $(BUILD)/seeds/$$(*F) FORCE
	$(call record,$(call run_fuzzer,$(CORPUS)/$(<F),-max_total_time=$(FUZZ_SECONDS)))

$(FUZZ_PROGRAMS:=.result): %.result: % $(BUILD)/seeds/$$(*F) FORCE
	rm -rf $<.brief
	$(call record,$(call run_fuzzer,$<.brief,-seed=1 -runs=10000 -max_total_time=1))

$(BUILD)/seeds/commands: $(filter-out %/commands,$(SEEDS))
$(SEEDS): $(BUILD)/seeds/%: fuzz/seeds/%.sh $(wildcard fuzz/seeds/*) | $(TOOL)
	@rm -rf $@ $@.work && mkdir -p $@.work
	@cd $@.work && $(TEST_ENVIRONMENT) PATH=$(abspath $(BUILD)):$$PATH sh -e $(CURDIR)/$<
	@mv $@.work $@
