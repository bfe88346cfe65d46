# SPDX-License-Identifier: BSD-2-Clause

include tests/unit/build.mk
include tests/system/build.mk
include tests/system/linux/build.mk
include tests/system/peer/build.mk
include tests/tinyx/build.mk
include tests/bench/build.mk
include tests/bench/linux.mk
include tests/bench/migrate.mk

.PHONY: test test-host

# One after another: each lab wants a core and its memory to itself.
test: ## Run every test
	$(MAKE) -j1 test-unit test-system test-host test-linux test-peer test-tinyx

test-host: ## Test the lab itself, and the command where it needs no Xen
	$(ENTER) sh -c '$(MAKE) $(JOBS) all && pytest -q tests/host'
