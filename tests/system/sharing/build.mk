# SPDX-License-Identifier: BSD-2-Clause
# Shared memory and forks, on two CPUs that really run at once.

SHARING_SUITES := $(wildcard tests/system/sharing/*.sh)
SHARING_RUN := tests/system/run --no-linux --timeout 3000

.PHONY: test-sharing test-sharing-debug

test-sharing: system-test-files
	$(SHARING_RUN) --cpus 2 -- $(SHARING_SUITES)

test-sharing-debug: system-test-files ## Test shared memory on a Xen with its assertions
	$(SHARING_RUN) --xen debug --clock counted -- $(SHARING_SUITES)
