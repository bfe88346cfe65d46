# SPDX-License-Identifier: BSD-2-Clause

NINEP_SOURCES := $(wildcard chaosd/9pd/*.c)
# What answers a request, wherever it came from.
NINEP_CORE := $(addprefix chaosd/9pd/,attributes.c contents.c fids.c locks.c names.c owner.c \
	session.c wire.c xattrs.c)
TIDY_FILES += $(NINEP_SOURCES)

all: $(O)/bin/chaos-9pd

$(O)/bin/chaos-9pd: $(call objects,$(NINEP_SOURCES)) $(DAEMON_OBJECTS)
	$(call link,-lxengnttab -lxenevtchn -lseccomp)

install: install-9pd
.PHONY: install-9pd
install-9pd: $(O)/bin/chaos-9pd
	install -D -t $(DESTDIR)$(SBINDIR) $<
	$(call install_unit,chaosd/9pd/chaos-9pd.socket)
	$(call install_unit,chaosd/9pd/chaos-9pd.service)
