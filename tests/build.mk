# SPDX-License-Identifier: BSD-2-Clause

include tests/unit/build.mk
include tests/unit/unikernels.mk
include tests/fuzz/build.mk
include tests/system/build.mk
include tests/system/faults/build.mk
include tests/system/sharing/build.mk
include tests/system/hardware/build.mk
include tests/system/debug/build.mk
include tests/system/linux/build.mk
include tests/system/containers/build.mk
include tests/system/kubernetes/build.mk
include tests/system/peer/build.mk
include tests/system/wake/build.mk
include tests/network-guests.mk
include tests/system/install/build.mk
include tests/system/upgrade/build.mk
include tests/tinyx/build.mk
include tests/tutorial/build.mk
include tests/bench/build.mk
include tests/bench/bake.mk
include tests/bench/compare.mk
include tests/bench/compute.mk
include tests/bench/containerd.mk
include tests/bench/containers.mk
include tests/bench/copies.mk
include tests/bench/linux.mk
include tests/bench/migrate.mk
include tests/bench/sandbox.mk
include tests/bench/services.mk
include tests/bench/shares.mk
include tests/bench/uses/build.mk
include tests/bench/wake.mk

.PHONY: test test-all test-host

# Each wants a core, and a lab up to 6 GiB. The short ones come last. A group whose tests are all
# marked for test-all does not boot in `make test`.
TEST_GROUPS := test-noxs test-install test-stock test-linux-noxs test-linux-stock test-faults \
	test-containers test-peer-noxs test-host test-tinyx test-peer-stock test-wake test-xenstore \
	$(HARDWARE_TESTS) test-linux-xenstore test-sharing test-races test-unit
TEST_JOBS ?= $(if $(filter 1,$(shell nproc)),1,2)
PYTEST = pytest -q $(if $(filter quick,$(CHAOS_EXTENT)),-m "not only_in_test_all")

test: ## Test each feature's main path, TEST_JOBS groups at a time
test: export CHAOS_EXTENT := quick
test-all: ## Run every test once
test-all: export CHAOS_EXTENT := all
test-all: TEST_GROUPS := test-upgrade test-tutorial test-sandbox test-real-containers \
	test-kubernetes test-container-server $(TEST_GROUPS)
test test-all:
	$(ENTER) $(MAKE) $(JOBS) all $(O)/bin/tinyx build-system-test-files
	@tests/run-groups $(TEST_JOBS) $(O)/test-logs 'make -o system-test-files' $(TEST_GROUPS)

test-host: ## Test the lab itself, and the command where it needs no Xen
	$(ENTER) sh -c '$(MAKE) $(JOBS) all && $(PYTEST) tests/host'
