# SPDX-License-Identifier: BSD-2-Clause

XENDEVD_SOURCES := $(wildcard xendevd/*.c)
TIDY_FILES += $(XENDEVD_SOURCES)

all: $(O)/bin/xendevd

$(O)/bin/xendevd: $(call objects,$(XENDEVD_SOURCES)) $(DAEMON_OBJECTS)
	$(call link,-ludev -lnl-3 -ljson-c -lxenctrl -lsystemd)

install: install-xendevd
.PHONY: install-xendevd
install-xendevd: $(O)/bin/xendevd
	install -D -t $(DESTDIR)$(SBINDIR) $<
	$(call install_unit,xendevd/xendevd.service)
	install -D -m 644 -t $(DESTDIR)$(UDEVDIR) xendevd/59-chaos.rules

$(O)/unit/test_ovsdb: $(call sanitized,xendevd/ovsdb.c)
$(O)/unit/test_ovsdb: UNIT_LINK = -ljson-c

$(O)/unit/test_networks: $(call sanitized,$(addprefix chaosd/runtime/,log.c netlink.c) \
	$(addprefix xendevd/,hotplug.c link.c route.c routing.c vif.c))
$(O)/unit/test_networks: UNIT_LINK = -Wl,--wrap=link_is_vif,--wrap=folder_visit -lnl-route-3 -lnl-3
