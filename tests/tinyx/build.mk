# SPDX-License-Identifier: BSD-2-Clause

.PHONY: test-tinyx

test-tinyx: ## Test tinyx without Xen (PYTEST_FLAGS='-k NAME' picks tests)
	$(ENTER) $(MAKE) $(JOBS) $(O)/bin/tinyx $(O)/bin/chaos
	$(if $(ENTER),$(ENTER) --root) env CCACHE_DISABLE=1 $(PYTEST) tests/tinyx $(PYTEST_FLAGS)
