# SPDX-License-Identifier: BSD-2-Clause

.PHONY: bench-wake

BENCHES += bench-wake
bench-wake: ## Time the first request to a sleeping service
	@mkdir -p $(O)/bench
	lab/run --xenstore on --clock $(CLOCK) --timeout 1800 tests/bench/wake.sh \
		>$(O)/bench/wake-$(CLOCK).txt
	@python3 tests/bench/wake_report.py $(O)/bench/wake-$(CLOCK).txt $(CLOCK)
