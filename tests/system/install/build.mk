# SPDX-License-Identifier: BSD-2-Clause
# From the README's first command to a guest that is back after a reboot. Every suite in this folder
# runs under systemd, on the server that steps/before-boot.sh has installed.

INSTALL_STEPS := tests/system/install/steps

.PHONY: test-install

test-install: system-test-files ## Build the packages, and test them on a clean Debian 13
	commands=$$($(INSTALL_STEPS)/from-readme README.md build) && bash -ec "$$commands"
	$(ENTER) $(INSTALL_STEPS)/check-packages $(VERSION) $(O)/deb/*.deb
	tests/system/run --init systemd --xenstore on --timeout 1800 \
		--with README.md --with $(INSTALL_STEPS) --setup $(INSTALL_STEPS)/before-boot.sh \
		-- tests/system/install/*.sh
