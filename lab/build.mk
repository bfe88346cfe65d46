# SPDX-License-Identifier: BSD-2-Clause

.PHONY: run install-lab patches-open patches-save

run: ## Boot the lab, and create a guest from the pool
	@lab/run --no-linux lab/demo.sh

# All that the lab's Dom0 gets. Other fragments add to it.
install-lab: install

SERIES ?= hypervisor

patches-open: ## Open SERIES=hypervisor or linux-guest as a git tree in build/series
	@lab/tool open $(SERIES)

patches-save: ## Write that tree's commits back as patches
	@lab/tool save $(SERIES)
