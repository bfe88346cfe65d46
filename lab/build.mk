# SPDX-License-Identifier: BSD-2-Clause

.PHONY: run install-lab install-lab-tools patches-open patches-save

run: ## Boot the lab, create a guest from the pool, and run a container
	@lab/run lab/demo.sh

# All that the lab's Dom0 gets. Other fragments add to it.
install-lab: install install-lab-tools

TIDY_FILES += lab/dom0/on.c

$(O)/lab/on: $(call objects,lab/dom0/on.c)
	$(call link,)

install-lab-tools: $(O)/lab/on
	install -D -t $(DESTDIR)$(BINDIR) $^
	install -D -m 644 -t $(DESTDIR)/usr/lib/modprobe.d debian/modprobe/chaos.conf

SERIES ?= hypervisor

patches-open: ## Open SERIES=hypervisor or linux-guest as a git tree in build/series
	@lab/tool open $(SERIES)

patches-save: ## Write that tree's commits back as patches
	@lab/tool save $(SERIES)
