# SPDX-License-Identifier: BSD-2-Clause

DAEMON_SOURCES := $(wildcard chaosd/runtime/*.c)
DAEMON_OBJECTS := $(O)/lib/libruntime.a $(O)/lib/libchaos.a
TIDY_FILES += $(DAEMON_SOURCES)
HOST_FLAGS += -iquote chaosd/runtime

$(O)/lib/libruntime.a: $(call objects,$(DAEMON_SOURCES))
	$(archive)

$(O)/unit/test_workers: $(call sanitized,chaosd/runtime/workers.c)
$(O)/unit/test_workers: UNIT_LINK = -Wl,--wrap=pthread_create

# $(call install_unit,FILE). Its programs are written as in /usr/sbin.
define install_unit
install -d $(DESTDIR)$(UNITDIR)
sed 's|/usr/sbin/|$(SBINDIR)/|' $(1) >$(DESTDIR)$(UNITDIR)/$(notdir $(1))
chmod 644 $(DESTDIR)$(UNITDIR)/$(notdir $(1))
endef

# $(call install_setting,FILE,PATH-IN-SYSCONFDIR). One that is there is the operator's.
define install_setting
test -e $(DESTDIR)$(SYSCONFDIR)/$(2) -o -L $(DESTDIR)$(SYSCONFDIR)/$(2) || \
	install -D -m 644 $(1) $(DESTDIR)$(SYSCONFDIR)/$(2)
endef
