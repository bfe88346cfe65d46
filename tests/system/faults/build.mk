# SPDX-License-Identifier: BSD-2-Clause
# These suites run briefly in `make test`, and at length with each store in `make soak`.

FAULT_SUITES := $(wildcard tests/system/faults/*.sh)
# These need two CPUs that really run at once.
RACE_SUITES := $(wildcard tests/system/faults/parallel/*.sh)
SOAK := CHAOS_SOAK=yes tests/system/run --no-linux --timeout 14400 --with $(O)/bomb

.PHONY: test-faults test-races soak soak-noxs soak-stock soak-races

test-faults: system-test-files
	tests/system/run --no-linux --timeout 1800 -- $(FAULT_SUITES) tests/system/faults/noxs/*.sh

test-races: system-test-files
	tests/system/run --no-linux --cpus 2 --timeout 1800 -- $(RACE_SUITES)

soak: system-test-files ## Run the tests of faults at length (CHAOS_SEED=NUMBER)
	$(MAKE) -j$(TEST_JOBS) --output-sync --keep-going -o system-test-files soak-noxs soak-stock
	$(MAKE) -o system-test-files soak-races

soak-noxs: system-test-files $(O)/bomb
	$(SOAK) -- $(FAULT_SUITES) tests/system/faults/noxs/*.sh

soak-stock: system-test-files $(O)/bomb
	$(SOAK) --xen stock -- $(FAULT_SUITES) tests/system/faults/stock/*.sh

soak-races: system-test-files $(O)/bomb
	$(SOAK) --cpus 2 -- $(RACE_SUITES)
	$(SOAK) --cpus 2 --xen stock -- $(RACE_SUITES)

$(O)/bomb: tests/system/make-bomb
	$(ENTER) $< $@
