# SPDX-License-Identifier: BSD-2-Clause

COMPUTE_SOURCES := $(wildcard services/compute/*.c)
TIDY_FILES += $(COMPUTE_SOURCES)

all: $(O)/bin/chaos-compute

$(O)/bin/chaos-compute: $(call objects,$(COMPUTE_SOURCES)) $(SERVICE_OBJECTS)
	$(call link,$(LIBCHAOS_LIBS) -lmicrohttpd -ljson-c -lsystemd)

install: install-compute
.PHONY: install-compute
install-compute: $(O)/bin/chaos-compute
	install -D -t $(DESTDIR)$(SBINDIR) $<
	$(call install_unit,services/compute/chaos-compute.service)
