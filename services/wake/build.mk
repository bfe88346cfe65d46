# SPDX-License-Identifier: BSD-2-Clause

WAKE_SOURCES := $(wildcard services/wake/*.c services/wake/*/*.c)
TIDY_FILES += $(WAKE_SOURCES)

all: $(O)/bin/chaos-wake

$(O)/bin/chaos-wake: $(call objects,$(WAKE_SOURCES)) $(SERVICE_OBJECTS)
	$(call link,$(LIBCHAOS_LIBS) -lldns -lnl-3 -lseccomp -lsystemd)

install: install-wake
.PHONY: install-wake
install-wake: $(O)/bin/chaos-wake
	install -D -t $(DESTDIR)$(SBINDIR) $<
	install -d $(DESTDIR)$(SYSCONFDIR)/chaos/wake
	$(call install_unit,services/wake/chaos-wake.service)
	$(call install_setting,services/wake/chaos-wake.default,default/chaos-wake)
