# SPDX-License-Identifier: BSD-2-Clause
# Shared memory and forks, on two CPUs that really run at once.

SHARING_SUITES := $(wildcard tests/system/sharing/*.sh)
SHARING_RUN := tests/system/run --no-linux --cpus 2 --timeout 3000

.PHONY: test-sharing test-sharing-debug

test-sharing: system-test-files
	$(SHARING_RUN) -- $(SHARING_SUITES)

test-sharing-debug: system-test-files ## Test shared memory on a Xen with its assertions
	$(SHARING_RUN) --xen debug -- $(SHARING_SUITES)
