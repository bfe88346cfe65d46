# SPDX-License-Identifier: BSD-2-Clause

CONSOLED_SOURCES := $(wildcard chaosd/consoled/*.c)
TIDY_FILES += $(CONSOLED_SOURCES)

all: $(O)/bin/chaos-consoled

$(O)/bin/chaos-consoled: $(call objects,$(CONSOLED_SOURCES)) $(DAEMON_OBJECTS)
	$(call link,$(LIBCHAOS_LIBS) -lsystemd)

install: install-consoled
.PHONY: install-consoled
install-consoled: $(O)/bin/chaos-consoled
	install -D -t $(DESTDIR)$(SBINDIR) $<
	$(call install_unit,chaosd/consoled/chaos-consoled.service)
