# SPDX-License-Identifier: BSD-2-Clause
# Linux guests: one boot without XenStore, and one with it for xl.

.PHONY: test-linux linux-test-images

test-linux: system-test-files ## Run the Linux guests' tests in the lab
	images=$$(lab/tool images tests) && \
		tests/system/run --timeout 1800 --with "$$images/linux" -- tests/system/linux/*.sh
	tests/system/run --xenstore on -- tests/system/linux/xl/*.sh

linux-test-images: $(O)/bin/tinyx
	tests/system/linux/images/make-oci $(LINUX_IMAGE_FOLDER)/oci.tar
	$(TINYX_BUILD) --oci $(LINUX_IMAGE_FOLDER)/oci.tar -o $(LINUX_IMAGE_FOLDER)/linux/oci --at .
	truncate -s 64M $(LINUX_IMAGE_FOLDER)/zeros
	$(TINYX_BUILD) --run true --file /zeros=$(LINUX_IMAGE_FOLDER)/zeros \
		-o $(LINUX_IMAGE_FOLDER)/linux/large --at .
	for name in dnsmasq redis; do \
		$(TINYX_BUILD) tests/system/linux/images/$$name.toml \
			-o $(LINUX_IMAGE_FOLDER)/linux/$$name --at . || exit; \
	done
