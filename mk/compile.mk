# SPDX-License-Identifier: BSD-2-Clause
# How user-space C is compiled: once for use, and once with sanitizers for the unit tests.

CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
Q := $(if $(V),,@)
announce = @mkdir -p $(@D) && printf '  %-4s %s\n' $(1) $@

# Another compiler's new warning is no reason to stop a user's build.
WERROR ?= $(if $(CHAOS_IN_BUILD_ROOT),-Werror)
WARNINGS := -Wall -Wextra $(WERROR) -Wshadow -Wvla -Wformat=2 -Wstrict-prototypes \
	-Wmissing-prototypes
HOST_FLAGS := -std=gnu11 -D_GNU_SOURCE -DCHAOS_VERSION='"$(VERSION)"' -pthread \
	-D__XEN_TOOLS__ -iquote libchaos -Inoxs-abi -isystem /usr/include/libnl3
HARDENING := -fPIC -fvisibility=hidden -fstack-protector-strong
SANITIZERS := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all

objects = $(patsubst %.c,$(O)/obj/%.o,$(1))
sanitized = $(patsubst %.c,$(O)/asan/%.o,$(1))

$(O)/dependencies-found: mk/dependencies
	@mk/dependencies $(CC) $(HOST_FLAGS) $(CPPFLAGS) $(CFLAGS)
	@mkdir -p $(@D) && touch $@

$(O)/obj/%.o: %.c mk/compile.mk | $(O)/dependencies-found
	$(call announce,CC)
	$(Q)$(CC) $(HOST_FLAGS) $(WARNINGS) $(HARDENING) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(O)/asan/%.o: %.c mk/compile.mk
	$(call announce,CC)
	$(Q)$(CC) $(HOST_FLAGS) $(WARNINGS) $(SANITIZERS) -MMD -MP -c -o $@ $<

# $(call link,LIBRARIES)
define link
$(call announce,LD)
$(Q)$(CC) $(CFLAGS) $(LDFLAGS) -pthread -Wl,--as-needed -o $@ $(filter %.o %.a %.so,$^) $(1)
endef

define archive
$(call announce,AR)
$(Q)rm -f $@ && $(AR) rcs $@ $^
endef

# A target that needs Debian 13's tools runs itself again in the build root.
ifdef CHAOS_IN_BUILD_ROOT
ENTER :=
else
ENTER := lab/enter
endif
JOBS := -j$(shell nproc)
