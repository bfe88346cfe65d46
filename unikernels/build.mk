# SPDX-License-Identifier: BSD-2-Clause
# The unikernels. They are no part of `all` or `install`, because they need lwIP's source.

IMAGES := noop daytime
UK := $(O)/unikernels

# Looked up once, and only if a recipe needs it.
LWIP_SOURCE ?= $(eval LWIP_SOURCE := $$(shell lab/tool source lwip))$(LWIP_SOURCE)

UK_CFLAGS ?= -O2 -g
UK_FLAGS := -std=gnu11 -ffreestanding -fno-pie -fno-stack-protector -fcf-protection=none \
	-fno-asynchronous-unwind-tables -fno-strict-aliasing -mgeneral-regs-only \
	-ffunction-sections -fdata-sections -U_FORTIFY_SOURCE \
	-D__XEN_INTERFACE_VERSION__=__XEN_LATEST_INTERFACE_VERSION__ -Iunikernels -Inoxs-abi
UK_LWIP_FLAGS := -Iunikernels/net -isystem $(UK)/lwip/src/include

UK_SHARED_SOURCES := $(wildcard unikernels/core/*.c unikernels/store/*.c)
UK_PVH_SOURCES := $(UK_SHARED_SOURCES) $(wildcard unikernels/pvh/*.[cS])
UK_LWIP_USERS := $(wildcard unikernels/net/*.c) unikernels/guests/daytime.c
UK_LWIP_PARTS := netif/ethernet $(addprefix core/,def inet_chksum init ip mem memp netif pbuf \
	tcp tcp_in tcp_out timeouts ipv4/etharp ipv4/icmp ipv4/ip4 ipv4/ip4_addr)

uk_objects = $(patsubst %,$(UK)/obj/%.o,$(basename $(1)))
UK_NOXS_NOTE := $(call uk_objects,unikernels/store/note.S)
UK_PVH := $(call uk_objects,$(UK_PVH_SOURCES))
UK_NET := $(call uk_objects,$(wildcard unikernels/net/*.c)) $(UK_LWIP_PARTS:%=$(UK)/lwip-obj/%.o)

.PHONY: images install-images find-lwip

images: $(IMAGES:%=$(O)/images/%) ## Build the unikernels (on Debian 13)

$(UK)/noop.elf: $(call uk_objects,unikernels/guests/noop.c) $(UK_PVH) $(UK_NOXS_NOTE)
$(UK)/daytime.elf: $(call uk_objects,unikernels/guests/daytime.c) $(UK_PVH) $(UK_NOXS_NOTE) $(UK_NET)

$(UK)/obj/%.o: %.c unikernels/build.mk
	$(call announce,CC)
	$(Q)$(CC) $(UK_FLAGS) $(UK_INCLUDES) $(WARNINGS) $(UK_CFLAGS) -MMD -MP -c -o $@ $<

$(UK)/obj/%.o: %.S unikernels/build.mk
	$(call announce,AS)
	$(Q)$(CC) $(UK_FLAGS) -D__ASSEMBLY__ -MMD -MP -c -o $@ $<

# The link keeps lwIP's path out of every rule. The stamp moves when the link does.
$(UK)/lwip.stamp: find-lwip
	@test -d '$(LWIP_SOURCE)/src/core' || \
		{ echo 'LWIP_SOURCE="$(LWIP_SOURCE)" is not the folder of lwIP 2.2' >&2; exit 1; }
	@mkdir -p $(@D)
	@test -e $@ -a "$$(readlink $(UK)/lwip)" = '$(abspath $(LWIP_SOURCE))' || \
		{ ln -sfn '$(abspath $(LWIP_SOURCE))' $(UK)/lwip && touch $@; }

UK_LWIP_PORT := $(UK)/lwip.stamp unikernels/net/lwipopts.h unikernels/net/arch/cc.h

$(UK)/lwip-obj/%.o: $(UK_LWIP_PORT) $(wildcard unikernels/core/*.h) unikernels/build.mk
	$(call announce,CC)
	$(Q)$(CC) $(UK_FLAGS) $(UK_LWIP_FLAGS) $(UK_CFLAGS) -c -o $@ $(UK)/lwip/src/$*.c

$(call uk_objects,$(UK_LWIP_USERS)) $(UK_LWIP_USERS:%=tidy/%): $(UK_LWIP_PORT)
$(call uk_objects,$(UK_LWIP_USERS)) $(UK_LWIP_USERS:%=tidy/%): UK_INCLUDES = $(UK_LWIP_FLAGS)

# NAME.elf keeps the symbols, for addr2line.
$(UK)/%.elf: unikernels/core/image.lds
	$(call announce,LD)
	$(Q)$(LD) -n -T $< --gc-sections -z noexecstack --no-warn-rwx-segments -o $@ $(filter %.o,$^)

define strip_image
$(call announce,IMG)
$(Q)objcopy --strip-all $< $@
endef

$(O)/images/%: $(UK)/%.elf
	$(strip_image)

install-lab: install-images
install-images: images ## Install the unikernels, with an example config for each
	install -D -m 644 -t $(DESTDIR)$(DATADIR)/chaos/images $(IMAGES:%=$(O)/images/%)
	install -d $(DESTDIR)$(DATADIR)/chaos/examples
	for name in $(IMAGES); do \
		sed 's|@IMAGES@|$(DATADIR)/chaos/images|' unikernels/guests/$$name.cfg.in \
			>$(DESTDIR)$(DATADIR)/chaos/examples/$$name.cfg || exit; \
	done

TIDY_FILES += $(wildcard unikernels/*/*.c)
tidy/unikernels/%: TIDY_FLAGS = $(UK_FLAGS) $(UK_INCLUDES)
