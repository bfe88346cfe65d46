# SPDX-License-Identifier: BSD-2-Clause

EXAMPLES := $(wildcard libchaos/examples/*.c)
TIDY_FILES += $(EXAMPLES)
$(addprefix tidy/,$(EXAMPLES)): TIDY_FLAGS += -Ilibchaos

install: install-examples
.PHONY: install-examples
install-examples:
	install -D -m 644 -t $(DESTDIR)$(DATADIR)/doc/libchaos-dev/examples $(EXAMPLES)

# For the system tests, and built as a user would: against an installed library, by pkg-config.
build-system-test-files: $(O)/tools/fleet
$(O)/tools/fleet: libchaos/examples/fleet.c $(O)/lib/libchaos.so.1 libchaos/chaos.pc.in | $(O)/lib/libchaos.so
	$(call announce,CC)
	$(Q)$(MAKE) -s install-libchaos DESTDIR= PREFIX=$(abspath $(O))/installed
	$(Q)$(CC) $(WARNINGS) -o $@ $< \
		$$(PKG_CONFIG_PATH=$(O)/installed/lib/pkgconfig $(PKG_CONFIG) --cflags --libs chaos)
