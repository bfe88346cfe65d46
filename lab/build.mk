# SPDX-License-Identifier: BSD-2-Clause

.PHONY: run run-container install-lab install-lab-tools patches-open patches-save

run: ## Boot the lab, and create a guest from the pool
	@lab/run --no-linux lab/demo.sh

run-container: ## The same for chaos run. It first compiles Linux
	@lab/run lab/demo-container.sh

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
