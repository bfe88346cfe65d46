# SPDX-License-Identifier: BSD-2-Clause

.PHONY: bench-bake

BENCHES += bench-bake
bench-bake: ## Time copies of a baked nginx, and measure five images on ZFS
	@mkdir -p $(O)/bench
	images=$$(lab/tool images tests) && \
		lab/run --xenstore on --clock $(CLOCK) --timeout 3600 --share "$$images/linux" \
		tests/bench/bake.sh >$(O)/bench/bake-$(CLOCK).txt
	@python3 tests/bench/bake_report.py $(O)/bench/bake-$(CLOCK).txt $(CLOCK)
