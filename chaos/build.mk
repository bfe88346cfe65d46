# SPDX-License-Identifier: BSD-2-Clause

CHAOS_SOURCES := $(wildcard chaos/*.c)
TIDY_FILES += $(CHAOS_SOURCES)

all: $(O)/bin/chaos

# Loading its 15 shared libraries takes longer than a whole create. STATIC= uses them anyway.
STATIC ?= yes
# libxenguest's loaders register themselves, and nothing refers to them.
LIBCHAOS_STATIC_LINK := -static-pie -Wl,--gc-sections,-z,pack-relative-relocs \
	-Wl,--whole-archive -lxenguest -Wl,--no-whole-archive \
	$(LIBCHAOS_LIBS) -lxengnttab -lxendevicemodel -lxentoolcore -llzma -lzstd -lz
CHAOS_STATIC_LINK := -Wl,-T,$(O)/chaos-hot.ld,--wrap=__sbrk,--wrap=_dl_early_allocate $(LIBCHAOS_STATIC_LINK)

hot_file = $(if $(findstring /,$(1)),*/,*.a:)$(1).o
$(O)/chaos-hot.ld: HOT = $(shell grep -v '^[^[:alnum:]_*]' $<)
$(O)/chaos-hot.ld: chaos/hot-objects chaos/build.mk
	$(call announce,GEN)
	$(Q)printf 'SECTIONS { .%s.hot : { %s } } INSERT BEFORE .%s;\n' \
		text '*(.text.startup) $(foreach each,$(HOT),$(call hot_file,$(each))(.text .text.[!u]*))' text \
		rodata '*/obj/chaos/*.o(.rodata .rodata.*) $(foreach each,$(HOT),$(call hot_file,$(each))(.rodata .rodata.*))' rodata >$@

$(O)/bin/chaos: $(call objects,$(CHAOS_SOURCES)) $(O)/lib/libchaos.a $(O)/chaos-hot.ld
	$(call link,$(if $(STATIC),$(CHAOS_STATIC_LINK),$(LIBCHAOS_LIBS)))

install: install-chaos
.PHONY: install-chaos
install-chaos: $(O)/bin/chaos
	install -D -t $(DESTDIR)$(BINDIR) $<

COMPLETIONDIR ?= $(DATADIR)/bash-completion/completions

install: install-completion
.PHONY: install-completion
install-completion:
	install -D -m 644 chaos/completion.bash $(DESTDIR)$(COMPLETIONDIR)/chaos
