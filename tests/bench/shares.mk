# SPDX-License-Identifier: BSD-2-Clause

.PHONY: bench-shares

BENCHES += bench-shares
bench-shares: ## Time a shared directory beside a disk (CLOCK=counted or real)
	@mkdir -p $(O)/bench
	lab/run --xenstore on --clock $(CLOCK) --timeout 1800 tests/bench/shares.sh \
		>$(O)/bench/shares-$(CLOCK).txt
	@cat $(O)/bench/shares-$(CLOCK).txt
