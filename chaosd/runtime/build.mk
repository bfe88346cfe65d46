# SPDX-License-Identifier: BSD-2-Clause

DAEMON_SOURCES := $(wildcard chaosd/runtime/*.c)
DAEMON_OBJECTS := $(call objects,$(DAEMON_SOURCES)) $(O)/lib/libchaos.a
TIDY_FILES += $(DAEMON_SOURCES)
HOST_FLAGS += -iquote chaosd/runtime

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
