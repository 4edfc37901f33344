# `make install`, `make uninstall` and `make dist`.

PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/.*define PFC_VERSION "\(.*\)"/\1/p' include/profcodec/base.h)
PAIR := $(BUILD)/profcodec.c $(BUILD)/profcodec.h
ARCHIVE := $(BUILD)/profcodec-$(VERSION).tar.gz
PACKAGE := $(BUILD)/package
INSTALLER = BUILD='$(BUILD)' PREFIX='$(PREFIX)' DESTDIR='$(DESTDIR)' sh port/package/install.sh

.PHONY: install uninstall dist

install: $(TOOL) $(PAIR) $(addprefix $(PACKAGE)/,libprofcodec.a profcodec.1 profcodec.pc \
		profcodec-config-version.cmake)
install: ## Install the tool, the library and the man page under PREFIX, staged in DESTDIR
	@$(INSTALLER) install

uninstall: ## Remove what `install` put under PREFIX and DESTDIR
	@$(INSTALLER) uninstall

dist: $(ARCHIVE) $(PAIR) ## Make the source archive, and profcodec.c and .h for firmware to copy

# The same commit gives the same bytes, from a clone or from the archive itself.
SOURCE_DATE_EPOCH ?= $(shell [ -e .git ] && git log -1 --format=%ct || date -r Makefile +%s)
$(ARCHIVE): FORCE
	@mkdir -p $(@D)
	tar -c -I 'gzip -9n' -f $@ --sort=name --mtime=@$(SOURCE_DATE_EPOCH) --owner=0 \
		--group=0 --numeric-owner --mode=u+w,go-w,a+rX --exclude-backups --exclude='.*.sw?' \
		--transform='s,^,profcodec-$(VERSION)/,S' \
		$(wildcard Makefile *.md LICENSE* .ci .clang-* .gitignore docs fuzz include port src tests)

PAIR_HEADERS := $(wildcard $(patsubst %,include/profcodec/%.h,\
	port capture counters heap sampler memprof_build))
PAIR_PARTS := $(foreach part,device hooks cortex_m newlib_heap,part=$(part) $(call sources_of,$(part)))
AMALGAMATE := awk -f port/package/amalgamate.awk -v version=$(VERSION)

$(BUILD)/profcodec.h: $(wildcard include/profcodec/* port/linker/*/* port/package/*) port/package.mk
	@mkdir -p $(@D)
	$(AMALGAMATE) part=header $(PAIR_HEADERS) >$@

$(eval $(call made_of,$(BUILD)/profcodec.c,$(filter %.c,$(PAIR_PARTS))))
$(BUILD)/profcodec.c: $(wildcard src/*/*.h src/*/*/*.h) port/make/sources.mk $(BUILD)/profcodec.h
	@echo '$(AMALGAMATE) ... >$@'
	@$(AMALGAMATE) part=known $(PAIR_HEADERS) $(PAIR_PARTS) >$@

# So that the folder is the user's, and `make clean` works after `sudo make install`.
all: | $(PACKAGE)
$(PACKAGE):
	@mkdir -p $@

# The core, and what port.h promises on a host.
$(PACKAGE)/libprofcodec.a: $(LIBRARY) $(call objects_of,$(call sources_of,host))
	@mkdir -p $(@D)
	cp $< $@ && $(AR) qcs $@ $(filter %.o,$^)

$(PACKAGE)/profcodec.1: port/package/man.sh $(TOOL)
	@mkdir -p $(@D)
	sh $< $(TOOL) >$@

$(PACKAGE)/profcodec.pc: port/package/profcodec.pc.in FORCE
	@mkdir -p $(@D) && rm -f $@
	@{ echo 'prefix=$(PREFIX)' | sed 's/ /\\ /g'; sed 's/@VERSION@/$(VERSION)/' $<; } >$@

$(PACKAGE)/%.cmake: port/cmake/%.cmake.in include/profcodec/base.h
	@mkdir -p $(@D)
	sed 's/@VERSION@/$(VERSION)/' $< >$@
