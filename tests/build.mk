# SPDX-License-Identifier: BSD-2-Clause

include tests/unit/build.mk
include tests/unit/unikernels.mk
include tests/fuzz/build.mk
include tests/system/build.mk
include tests/system/faults/build.mk
include tests/system/hardware/build.mk
include tests/system/debug/build.mk
include tests/system/linux/build.mk
include tests/system/peer/build.mk
include tests/system/wake/build.mk
include tests/network-guests.mk
include tests/system/install/build.mk
include tests/tinyx/build.mk
include tests/bench/build.mk
include tests/bench/bake.mk
include tests/bench/compute.mk
include tests/bench/linux.mk
include tests/bench/migrate.mk
include tests/bench/services.mk
include tests/bench/wake.mk

.PHONY: test test-host

# The short ones last. Each wants a core, and a lab up to 4 GiB.
TEST_GROUPS := test-install test-peer-noxs test-linux-stock test-host test-stock test-noxs \
	test-linux-noxs test-wake test-faults test-races test-peer-stock $(HARDWARE_TESTS) test-tinyx \
	test-xenstore test-unit
TEST_JOBS ?= $(if $(filter 1,$(shell nproc)),1,2)

test: ## Run every test, TEST_JOBS groups at a time
	$(ENTER) $(MAKE) $(JOBS) all $(O)/bin/tinyx build-system-test-files
	$(MAKE) -j$(TEST_JOBS) --output-sync --keep-going -o system-test-files $(TEST_GROUPS)

test-host: ## Test the lab itself, and the command where it needs no Xen
	$(ENTER) sh -c '$(MAKE) $(JOBS) all && pytest -q tests/host'
