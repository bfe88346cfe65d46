# SPDX-License-Identifier: BSD-2-Clause
# What follows every fragment's part of `make install`, and its reverse.

.PHONY: uninstall

# The loader finds a library in /usr/local/lib only through its cache.
LDCONFIG = $(if $(DESTDIR)$(filter-out 0,$(shell id -u)),,/sbin/ldconfig)

# tinyx's init is the one program that the rule for objects does not compile.
$(TINYX_HOME)/init: | $(O)/dependencies-found

install:
	$(LDCONFIG)

# A trial installation gives the list of files, so there is no second list to keep.
uninstall: ## Remove what install has installed, but for the settings in SYSCONFDIR
	$(Q)trial=$$(mktemp -d) && trap 'rm -rf "$$trial"' EXIT && \
	$(MAKE) -s install DESTDIR="$$trial/files" SYSCONFDIR=/../settings && \
	find "$$trial/files" ! -type d -printf '$(DESTDIR)/%P\0' | xargs -0 rm -f
	rm -rf $(DESTDIR)$(TINYX_INSTALLED)
	$(Q)rmdir $(SANDBOX_INSTALLED) $(addprefix $(DESTDIR)$(DATADIR)/doc/libchaos-dev,/examples /) \
		$(DESTDIR)$(GO_MODULE) $(dir $(DESTDIR)$(GO_MODULE)) 2>/dev/null || true
	$(LDCONFIG)
