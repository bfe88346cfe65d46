# SPDX-License-Identifier: BSD-2-Clause

NETD_SOURCES := $(wildcard netd/*.c netd/*/*.c)
TIDY_FILES += $(NETD_SOURCES)

all: $(O)/bin/chaos-netd

$(O)/bin/chaos-netd: $(call objects,$(NETD_SOURCES) xendevd/managed/member.c xendevd/routing.c) \
		$(DAEMON_OBJECTS)
	$(call link,-lldns -lnl-3 -lseccomp -lsystemd)

install: install-netd
.PHONY: install-netd
install-netd: $(O)/bin/chaos-netd
	install -D -t $(DESTDIR)$(SBINDIR) $<
	$(call install_unit,netd/chaos-netd.service)
