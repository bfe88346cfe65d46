# SPDX-License-Identifier: BSD-2-Clause
# These suites run briefly in `make test`, and at length with each store in `make soak`.

FAULT_SUITES := $(wildcard tests/system/faults/*.sh)
SOAK := CHAOS_SOAK=yes tests/system/run --no-linux --timeout 14400 --with $(O)/bomb

.PHONY: test-faults soak soak-noxs soak-stock

test-faults: system-test-files
	tests/system/run --no-linux --timeout 1800 -- $(FAULT_SUITES) tests/system/faults/noxs/*.sh

soak: system-test-files ## Run the tests of faults at length (CHAOS_SEED=NUMBER)
	$(MAKE) -j$(TEST_JOBS) --output-sync --keep-going -o system-test-files soak-noxs soak-stock

soak-noxs: system-test-files $(O)/bomb
	$(SOAK) -- $(FAULT_SUITES) tests/system/faults/noxs/*.sh

soak-stock: system-test-files $(O)/bomb
	$(SOAK) --xen stock -- $(FAULT_SUITES) tests/system/faults/stock/*.sh

$(O)/bomb: tests/system/make-bomb
	$(ENTER) $< $@
