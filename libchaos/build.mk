# SPDX-License-Identifier: BSD-2-Clause

LIBCHAOS_LAYERS := base config format state xen store device guest api
LIBCHAOS_SOURCES := $(wildcard $(LIBCHAOS_LAYERS:%=libchaos/%/*.c) $(LIBCHAOS_LAYERS:%=libchaos/%/*/*.c))
LIBCHAOS_LIBS := -lxenguest -lxenctrl -lxenforeignmemory -lxenevtchn -lxencall -lxentoollog \
	-ljson-c
TIDY_FILES += $(LIBCHAOS_SOURCES)

all: $(O)/lib/libchaos.so

$(O)/lib/libchaos.so.1: LIBCHAOS_LINK = -shared -Wl,-soname,$(@F) -Wl,--no-undefined \
	-Wl,--version-script=libchaos/chaos.map
$(O)/lib/libchaos.so.1: $(call objects,$(LIBCHAOS_SOURCES)) libchaos/chaos.map
	$(call link,$(LIBCHAOS_LINK) $(LIBCHAOS_LIBS))

$(O)/lib/libchaos.so: $(O)/lib/libchaos.so.1
	$(Q)ln -sf $(<F) $@

# For the daemons, which also use the private headers. It is not installed.
$(O)/lib/libchaos.a: $(call objects,$(LIBCHAOS_SOURCES))
	$(archive)

install: install-libchaos
.PHONY: install-libchaos
install-libchaos: $(O)/lib/libchaos.so
	install -D -m 644 -t $(DESTDIR)$(LIBDIR) $(O)/lib/libchaos.so.1
	ln -sf libchaos.so.1 $(DESTDIR)$(LIBDIR)/libchaos.so
	install -D -m 644 -t $(DESTDIR)$(INCLUDEDIR) libchaos/chaos.h
	install -d $(DESTDIR)$(LIBDIR)/pkgconfig
	sed 's|@LIBDIR@|$(LIBDIR)|; s|@INCLUDEDIR@|$(INCLUDEDIR)|; s|@VERSION@|$(VERSION)|' \
		libchaos/chaos.pc.in >$(DESTDIR)$(LIBDIR)/pkgconfig/chaos.pc

lint-all: lint-layers
.PHONY: lint-layers
lint-layers: $(call objects,$(LIBCHAOS_SOURCES))
	@mk/layers $(O)/obj $(LIBCHAOS_LAYERS)
