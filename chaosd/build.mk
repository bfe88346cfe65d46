# SPDX-License-Identifier: BSD-2-Clause

CHAOSD_SOURCES := $(wildcard chaosd/*.c chaosd/migration/*.c)
TIDY_FILES += $(CHAOSD_SOURCES)

all: $(O)/bin/chaosd

$(O)/bin/chaosd: $(call objects,$(CHAOSD_SOURCES)) $(DAEMON_OBJECTS)
	$(call link,$(LIBCHAOS_LIBS) -lssl -lcrypto -lsystemd)

install: install-chaosd
.PHONY: install-chaosd
install-chaosd: $(O)/bin/chaosd
	install -D -t $(DESTDIR)$(SBINDIR) $<
	$(call install_unit,chaosd/chaosd.service)
	$(call install_unit,chaosd/chaos-script.socket)
	$(call install_unit,chaosd/chaos-script@.service)
	$(call install_setting,chaosd/chaosd.conf,chaos/chaosd.conf)
