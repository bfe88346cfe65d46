# SPDX-License-Identifier: BSD-2-Clause

CHAOS_SOURCES := $(wildcard chaos/*.c)
TIDY_FILES += $(CHAOS_SOURCES)

all: $(O)/bin/chaos

$(O)/bin/chaos: $(call objects,$(CHAOS_SOURCES)) $(O)/lib/libchaos.a
	$(call link,$(LIBCHAOS_LIBS) -ljson-c)

install: install-chaos
.PHONY: install-chaos
install-chaos: $(O)/bin/chaos
	install -D -t $(DESTDIR)$(BINDIR) $<
