# SPDX-License-Identifier: BSD-2-Clause

.PHONY: deb deb-update

deb: ## Build the Debian packages in build/deb; NO_LINUX=1 leaves out the Linux images
	@lab/tool packages $(if $(NO_LINUX),no-linux,all)
	@ls $(O)/deb/*.deb

# make cannot see that a library under the unikernels has changed.
deb-update: ## The same, after fetching Debian's security updates to Xen and the other built-in code
	@lab/tool update
	@rm -rf $(O)/unikernels $(O)/images
	@$(MAKE) deb

# `make install` needs this as much as the package does.
install: install-netback-option
.PHONY: install-netback-option
install-netback-option:
	install -D -m 644 -t $(DESTDIR)$(PREFIX)/lib/modprobe.d debian/modprobe/chaos.conf
