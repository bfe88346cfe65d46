# SPDX-License-Identifier: BSD-2-Clause

GUESTS_SOURCES := $(wildcard services/chaos-guests/*.c)
TIDY_FILES += $(GUESTS_SOURCES)

all: $(O)/bin/chaos-guests

$(O)/bin/chaos-guests: $(call objects,$(GUESTS_SOURCES)) $(DAEMON_OBJECTS)
	$(call link,$(LIBCHAOS_LIBS))

install: install-chaos-guests
.PHONY: install-chaos-guests
install-chaos-guests: $(O)/bin/chaos-guests
	install -D -t $(DESTDIR)$(SBINDIR) $<
	install -d $(DESTDIR)$(SYSCONFDIR)/chaos/auto
	$(call install_unit,services/chaos-guests/chaos-guests.service)
	$(call install_setting,services/chaos-guests/chaos-guests.default,default/chaos-guests)
