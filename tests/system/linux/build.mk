# SPDX-License-Identifier: BSD-2-Clause
# Linux guests: one boot without XenStore, and one on Debian's Xen. either/ runs in both.
# A third has guests that keep their own kernel on our Xen, with XenStore.

LINUX_RUN := tests/system/run --timeout 1800 --with tests/system/linux/shared/live-guest.sh \
	--with tests/system/linux/shared/container-images.sh

# These run in a guest that has no C library.
TIDY_FILES += tests/system/linux/mapper.c tests/system/linux/waiter.c
build-system-test-files: $(O)/tools/mapper $(O)/tools/waiter
$(O)/tools/mapper $(O)/tools/waiter: $(O)/tools/%: tests/system/linux/%.c
	$(call announce,CC)
	$(Q)$(CC) -std=gnu11 -D_GNU_SOURCE $(WARNINGS) -Os -static -s -o $@ $<

.PHONY: test-linux test-linux-noxs test-linux-xenstore test-linux-stock linux-test-images

test-linux: test-linux-noxs test-linux-xenstore test-linux-stock ## Run the Linux guests' tests in the lab

test-linux-noxs: system-test-files
	images=$$(lab/tool images tests) && $(LINUX_RUN) --with "$$images/linux" \
		-- tests/system/linux/*.sh tests/system/linux/either/*.sh

test-linux-xenstore: system-test-files
	debian=$$(lab/tool source debian-guest) && $(LINUX_RUN) --with "$$debian" --xenstore on \
		-- tests/system/linux/xl/own-kernel.sh

test-linux-stock: system-test-files
	debian=$$(lab/tool source debian-guest) && $(LINUX_RUN) --with "$$debian" --xen stock \
		-- tests/system/linux/xl/*.sh tests/system/linux/either/*.sh

linux-test-images: $(O)/bin/tinyx
	tests/system/linux/images/make-oci $(LINUX_IMAGE_FOLDER)/oci.tar
	$(TINYX_BUILD) --oci $(LINUX_IMAGE_FOLDER)/oci.tar -o $(LINUX_IMAGE_FOLDER)/linux/oci --at .
	truncate -s 64M $(LINUX_IMAGE_FOLDER)/zeros
	$(TINYX_BUILD) --run true --file /zeros=$(LINUX_IMAGE_FOLDER)/zeros \
		-o $(LINUX_IMAGE_FOLDER)/linux/large --at .
	for name in dnsmasq memcached redis ssh; do \
		$(TINYX_BUILD) tests/system/linux/images/$$name.toml \
			-o $(LINUX_IMAGE_FOLDER)/linux/$$name --at . || exit; \
	done

# `lab/tool images containers` keeps these in the cache.
.PHONY: container-test-images
container-test-images:
	tests/system/linux/containers/make-images $(LINUX_IMAGE_FOLDER)
