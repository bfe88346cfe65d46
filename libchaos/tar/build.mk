# SPDX-License-Identifier: BSD-2-Clause

TAR_SOURCES := $(wildcard libchaos/tar/*.c)
TIDY_FILES += $(TAR_SOURCES)

all: $(O)/bin/chaos-tar

$(O)/bin/chaos-tar: $(call objects,$(TAR_SOURCES))
	$(call link,-larchive)

install: install-tar
.PHONY: install-tar
install-tar: $(O)/bin/chaos-tar
	install -D -t $(DESTDIR)$(SBINDIR) $<
