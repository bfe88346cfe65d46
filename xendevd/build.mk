# SPDX-License-Identifier: BSD-2-Clause

XENDEVD_SOURCES := $(filter-out %.bpf.c,$(wildcard xendevd/*.c xendevd/*/*.c))
XENDEVD_LIBS := -ludev -lnl-3 -ljson-c -lxenctrl -lsystemd -lbpf -lmnl -lnftables -lnftnl
TIDY_FILES += $(XENDEVD_SOURCES)

all: $(O)/bin/xendevd

$(O)/bin/xendevd: $(call objects,$(XENDEVD_SOURCES)) $(DAEMON_OBJECTS)
	$(call link,$(XENDEVD_LIBS))

# xendevd carries these three inside it.
CLANG ?= clang
GUARD_OBJECT := $(O)/obj/xendevd/managed/guard.bpf.o
in_each_build = $(foreach build,obj asan tsan,$(O)/$(build)/xendevd/$(1))
$(call in_each_build,managed/guard.o): $(GUARD_OBJECT)
$(call in_each_build,managed/guard.o): private HOST_FLAGS += -Wa,-I$(dir $(GUARD_OBJECT))
$(call in_each_build,managed/rules.o): xendevd/managed/rules.nft
$(call in_each_build,bridge/watch.o): xendevd/bridge/rules.nft

$(GUARD_OBJECT): xendevd/managed/guard.bpf.c xendevd/managed/marks.h | $(O)/dependencies-found
	$(call announce,BPF)
	$(Q)$(CLANG) --target=bpf -O2 -g -fdebug-compilation-dir=. $(WARNINGS) \
		-idirafter /usr/include/x86_64-linux-gnu -c -o $@ $<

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
