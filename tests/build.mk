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

.PHONY: test test-all test-host

# Each wants a core, and a lab up to 6 GiB. The short ones come last.
LONG_GROUPS := test-linux-stock test-peer-stock test-hardware-large-save test-hardware-uefi
TEST_GROUPS := test-install test-noxs test-stock test-peer-noxs test-linux-noxs test-host test-wake \
	test-faults test-xenstore test-tinyx test-races $(filter-out $(LONG_GROUPS),$(HARDWARE_TESTS)) \
	test-unit
TEST_JOBS ?= $(if $(filter 1,$(shell nproc)),1,2)

test: ## Test every feature, TEST_JOBS groups at a time
test-all: ## The same, and the long groups that repeat features on other hosts
test-all: TEST_GROUPS := $(LONG_GROUPS) $(TEST_GROUPS)
test test-all:
	$(ENTER) $(MAKE) $(JOBS) all $(O)/bin/tinyx build-system-test-files
	$(MAKE) -j$(TEST_JOBS) --output-sync --keep-going -o system-test-files $(TEST_GROUPS)

test-host: ## Test the lab itself, and the command where it needs no Xen
	$(ENTER) sh -c '$(MAKE) $(JOBS) all && pytest -q tests/host'
