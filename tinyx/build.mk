# SPDX-License-Identifier: BSD-2-Clause
# tinyx, and the Linux images that it builds for the examples.

TINYX_INIT_SOURCES := $(wildcard tinyx/init/*.c)
TIDY_FILES += $(TINYX_INIT_SOURCES)

# The program's folder. In the checkout it is mostly links; `install` copies what they lead to.
TINYX_HOME := $(O)/lib/tinyx
TINYX_LINKS := tinyx:tinyx/tinyx data:tinyx/data kernel:tinyx/kernel abi:noxs-abi \
	patches:linux-guest-patches
TINYX_INSTALLED := $(PREFIX)/lib/tinyx

LINUX_IMAGES := tinyx-noop tinyx-nginx
LINUX_IMAGE_FOLDER ?= $(O)/linux-images
# CHAOS_LINUX_KERNEL=FILE puts a kernel of your own in the images.
TINYX_BUILD = $(O)/bin/tinyx build $(if $(CHAOS_LINUX_KERNEL),--kernel '$(CHAOS_LINUX_KERNEL)')

.PHONY: install-tinyx linux-images install-linux-images

all: $(O)/bin/tinyx

# It runs in the guest, so the host's flags do not apply.
$(TINYX_HOME)/init: $(TINYX_INIT_SOURCES) $(wildcard tinyx/init/*.h) noxs-abi/noxs_agent.h \
		tinyx/build.mk
	$(call announce,CC)
	$(Q)$(CC) -std=gnu11 -D_GNU_SOURCE -Inoxs-abi $(WARNINGS) -Os -static -s -Wl,--gc-sections \
		-o $@ $(TINYX_INIT_SOURCES)

# A copy of its own, so that tinyx needs neither chaos nor Xen.
$(TINYX_HOME)/chaos-oci: $(O)/bin/chaos-oci
	$(call announce,GEN)
	$(Q)install $< $@

$(O)/bin/tinyx: tinyx/launcher $(TINYX_HOME)/init $(TINYX_HOME)/chaos-oci
	$(call announce,GEN)
	$(Q)for link in $(TINYX_LINKS); do \
		ln -sfnr $${link#*:} $(TINYX_HOME)/$${link%:*} || exit; \
	done
	$(Q)install $< $(TINYX_HOME)/launcher
	$(Q)ln -sfr $(TINYX_HOME)/launcher $@

install: install-tinyx
install-tinyx: $(O)/bin/tinyx
	rm -rf $(DESTDIR)$(TINYX_INSTALLED)
	install -D -t $(DESTDIR)$(TINYX_INSTALLED) $(addprefix $(TINYX_HOME)/,launcher init chaos-oci)
	install -D -m 644 -t $(DESTDIR)$(TINYX_INSTALLED)/tinyx tinyx/tinyx/*.py
	install -D -m 644 -t $(DESTDIR)$(TINYX_INSTALLED)/data tinyx/data/*
	install -D -m 644 -t $(DESTDIR)$(TINYX_INSTALLED)/kernel tinyx/kernel/*.config
	install -D -m 644 -t $(DESTDIR)$(TINYX_INSTALLED)/abi noxs-abi/noxs_domain.h \
		noxs-abi/noxs_control.h noxs-abi/noxs_identity.h noxs-abi/noxs_conduit.h
	install -D -m 644 -t $(DESTDIR)$(TINYX_INSTALLED)/patches linux-guest-patches/*.patch
	install -d $(DESTDIR)$(BINDIR)
	ln -sfr $(DESTDIR)$(TINYX_INSTALLED)/launcher $(DESTDIR)$(BINDIR)/tinyx

linux-images: $(O)/bin/tinyx ## Build the Linux images (on Debian 13, as root, with the network)
	for name in $(LINUX_IMAGES); do \
		$(TINYX_BUILD) tinyx/recipes/$$name.toml -o $(LINUX_IMAGE_FOLDER)/$$name \
			--at @IMAGE@ || exit; \
	done

install-linux-images: ## Install them, with an example config for each
	install -d $(DESTDIR)$(DATADIR)/chaos/examples
	for name in $(LINUX_IMAGES); do \
		from=$(LINUX_IMAGE_FOLDER)/$$name to=$(DATADIR)/chaos/images/$$name && \
		install -D -m 644 -t $(DESTDIR)$$to $$from/* && \
		sed -i "s|@IMAGE@|$$to|" $(DESTDIR)$$to/vm.cfg && \
		install -m 644 $(DESTDIR)$$to/vm.cfg $(DESTDIR)$(DATADIR)/chaos/examples/$$name.cfg || exit; \
	done
