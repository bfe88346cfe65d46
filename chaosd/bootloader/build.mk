# SPDX-License-Identifier: BSD-2-Clause

BOOTLOADER_SOURCES := $(wildcard chaosd/bootloader/*.c)
TIDY_FILES += $(BOOTLOADER_SOURCES)

all: $(O)/bin/chaos-bootloader

$(O)/bin/chaos-bootloader: $(call objects,$(BOOTLOADER_SOURCES)) $(O)/lib/libchaos.a
	$(call link,-lseccomp)

install: install-bootloader
.PHONY: install-bootloader
install-bootloader: $(O)/bin/chaos-bootloader
	install -D -t $(DESTDIR)$(SBINDIR) $<
