# SPDX-License-Identifier: BSD-2-Clause
# The unikernels. They are no part of `all` or `install`, because they need lwIP's source.

# Each of these folders is one guest. docs/guests/own-guest.md says what its guest.mk can set.
GUEST_FOLDERS := $(patsubst %/guest.mk,%,$(wildcard unikernels/guests/*/guest.mk)) \
	$(abspath $(EXTRA_GUESTS))
IMAGES := $(notdir $(GUEST_FOLDERS))
UK := $(O)/unikernels

# Looked up once, and only if a recipe needs it.
LWIP_SOURCE ?= $(eval LWIP_SOURCE := $$(shell lab/tool source lwip))$(LWIP_SOURCE)

UK_CFLAGS ?= -O2 -g
UK_FLAGS := -std=gnu11 -ffreestanding -fno-pie -fno-stack-protector -fcf-protection=none \
	-fno-asynchronous-unwind-tables -fno-strict-aliasing -mgeneral-regs-only \
	-ffunction-sections -fdata-sections -U_FORTIFY_SOURCE \
	-D__XEN_INTERFACE_VERSION__=__XEN_LATEST_INTERFACE_VERSION__ -Iunikernels -Inoxs-abi
UK_LWIP_FLAGS := -Iunikernels/net -isystem $(UK)/lwip/src/include
UK_SERVER_FLAGS := $(UK_LWIP_FLAGS) -DNET_SERVER

UK_SHARED_SOURCES := $(wildcard unikernels/core/*.c unikernels/store/*.c)
UK_PVH_SOURCES := $(UK_SHARED_SOURCES) $(wildcard unikernels/pvh/*.[cS] unikernels/conduit/*.c)
UK_NET_SOURCES := $(wildcard unikernels/net/*.c)
UK_SERVER_SOURCES := $(wildcard unikernels/net/server/*.c)
UK_LWIP_PARTS := netif/ethernet $(addprefix core/,def inet_chksum init ip mem memp netif pbuf \
	tcp tcp_in tcp_out timeouts ipv4/etharp ipv4/icmp ipv4/ip4 ipv4/ip4_addr)

uk_objects = $(patsubst %,$(UK)/obj/%.o,$(basename $(1)))
UK_NOXS_NOTE := $(call uk_objects,unikernels/store/note.S)
UK_PVH := $(call uk_objects,$(UK_PVH_SOURCES))
UK_NET := $(call uk_objects,$(UK_NET_SOURCES)) $(UK_LWIP_PARTS:%=$(UK)/lwip-obj/%.o)
UK_SERVER := $(patsubst %.c,$(UK)/server-obj/%.o,$(UK_NET_SOURCES) $(UK_SERVER_SOURCES)) \
	$(patsubst %,$(UK)/lwip-server-obj/%.o,$(UK_LWIP_PARTS) core/dns core/udp)
UK_LWIP_PORT := $(UK)/lwip.stamp $(addprefix unikernels/net/,lwipopts.h guard.h arch/cc.h)

# What each value of NAME_NETWORK links, compiles with, and needs first.
UK_OBJECTS_vif := $(call uk_objects,unikernels/net/netfront.c)
UK_OBJECTS_small := $(UK_NET)
UK_OBJECTS_server := $(UK_SERVER)
UK_FLAGS_small := $(UK_LWIP_FLAGS)
UK_FLAGS_server := $(UK_SERVER_FLAGS)
UK_NEEDS_small := $(UK_LWIP_PORT)
UK_NEEDS_server := $(UK_LWIP_PORT)

.PHONY: images install-images find-lwip

images: $(IMAGES:%=$(O)/images/%) ## Build the unikernels (on Debian 13)

define uk_compile
$(call announce,CC)
$(Q)$(CC) $(UK_FLAGS) $(UK_INCLUDES) $(WARNINGS) $(UK_CFLAGS) -MMD -MP -c -o $@ $<
endef

$(UK)/obj/%.o: %.c unikernels/build.mk
	$(uk_compile)

$(UK)/server-obj/%.o: UK_INCLUDES = $(UK_SERVER_FLAGS)
$(UK)/server-obj/%.o: %.c $(UK_LWIP_PORT) unikernels/build.mk
	$(uk_compile)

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

UK_LWIP_INPUTS := $(UK_LWIP_PORT) $(wildcard unikernels/core/*.h) unikernels/build.mk

$(UK)/lwip-obj/%.o: $(UK_LWIP_INPUTS)
	$(call announce,CC)
	$(Q)$(CC) $(UK_FLAGS) $(UK_LWIP_FLAGS) $(UK_CFLAGS) -c -o $@ $(UK)/lwip/src/$*.c

$(UK)/lwip-server-obj/%.o: $(UK_LWIP_INPUTS) unikernels/net/server/limits.h
	$(call announce,CC)
	$(Q)$(CC) $(UK_FLAGS) $(UK_SERVER_FLAGS) $(UK_CFLAGS) -c -o $@ $(UK)/lwip/src/$*.c

$(call uk_objects,$(UK_NET_SOURCES)): $(UK_LWIP_PORT)
$(call uk_objects,$(UK_NET_SOURCES)): UK_INCLUDES = $(UK_LWIP_FLAGS)
$(addprefix tidy/,$(UK_NET_SOURCES) $(UK_SERVER_SOURCES)): $(UK_LWIP_PORT)
$(addprefix tidy/,$(UK_NET_SOURCES) $(UK_SERVER_SOURCES)): UK_INCLUDES = $(UK_SERVER_FLAGS)

# NAME.elf keeps the symbols, for addr2line.
$(UK)/%.elf: unikernels/core/image.lds
	$(call announce,LD)
	$(Q)$(LD) $(UK_LINK) -n -T $< --gc-sections -z noexecstack --no-warn-rwx-segments -o $@ \
		$(filter %.o,$^) $(filter %.a,$^)

define strip_image
$(call announce,IMG)
$(Q)objcopy --strip-all $< $@
endef

$(O)/images/%: $(UK)/%.elf
	$(strip_image)

install-lab: install-images
install-images: images ## Install the unikernels, with an example config for each
	install -D -m 644 -t $(DESTDIR)$(DATADIR)/chaos/images $(IMAGES:%=$(O)/images/%)

UK_EXAMPLES = $(DATADIR)/chaos/examples

# $(call uk_guest,NAME,FOLDER)
define uk_guest
$(1)_FOLDER := $(2)
$(1)_SOURCES := $(wildcard $(2)/*.c)
include $(2)/guest.mk
$$(if $$(filter none vif small server,$$($(1)_NETWORK)),, \
	$$(error $(2)/guest.mk: set $(1)_NETWORK to none, vif, small or server))

$(1)_USERS := $$(call uk_objects,$$($(1)_SOURCES)) $$($(1)_SOURCES:%=tidy/%)
$$($(1)_USERS): $$(UK_NEEDS_$$($(1)_NETWORK)) $$($(1)_NEEDS) $(2)/guest.mk
$$($(1)_USERS): UK_INCLUDES = $$(UK_FLAGS_$$($(1)_NETWORK)) $$($(1)_FLAGS)
TIDY_FILES += $$(filter %.c,$$($(1)_SOURCES))

$(UK)/$(1).elf: UK_LINK = $$($(1)_STACK_KIB:%=--defsym=stack_kib=%) $$($(1)_LINK)
$(UK)/$(1).elf: $$(call uk_objects,$$($(1)_SOURCES)) $$($(1)_OBJECTS) $(UK_PVH) $(UK_NOXS_NOTE) \
	$$(UK_OBJECTS_$$($(1)_NETWORK))

.PHONY: install-example-$(1)
install-images: install-example-$(1)
install-example-$(1): $$($(1)_SAMPLES)
	install -d $$(DESTDIR)$$(UK_EXAMPLES)
	$$(if $$^,install -m 644 -t $$(DESTDIR)$$(UK_EXAMPLES) $$^)
	$$(if $(wildcard $(2)/$(1).cfg.in), \
		sed 's|@IMAGES@|$$(DATADIR)/chaos/images|; s|@EXAMPLES@|$$(UK_EXAMPLES)|' \
		$(2)/$(1).cfg.in >$$(DESTDIR)$$(UK_EXAMPLES)/$(1).cfg)

# The files in FOLDER/sample, for NAME_SAMPLES. The same files always give the same bytes.
$(UK)/samples/$(1).tar: $(if $(wildcard $(2)/sample),$(shell find $(2)/sample))
	$$(call announce,TAR)
	$$(Q)tar --create --file $$@ --format=gnu --sort=name --mtime=@0 --owner=0 --group=0 \
		--numeric-owner --mode=u=rwX,go=rX,a-s --hard-dereference -C $(2)/sample .
endef

$(foreach folder,$(GUEST_FOLDERS),$(eval $(call uk_guest,$(notdir $(folder)),$(folder))))

TIDY_FILES += $(wildcard unikernels/*/*.c) $(UK_SERVER_SOURCES)
tidy/unikernels/%: TIDY_FLAGS = $(UK_FLAGS) $(UK_INCLUDES)
