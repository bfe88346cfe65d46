# SPDX-License-Identifier: BSD-2-Clause

BAKE_SHARE := $(O)/bench/bake

.PHONY: bench-bake

BENCHES += bench-bake
bench-bake: ## Measure five baked images, as they are and on ZFS
	@rm -rf $(BAKE_SHARE) && mkdir -p $(O)/bench
	images=$$(lab/tool images tests) && cp -RL "$$images/linux" $(BAKE_SHARE)
	lab/run --xenstore on --clock $(CLOCK) --timeout 1800 --share $(BAKE_SHARE) \
		tests/bench/bake.sh >$(O)/bench/bake-$(CLOCK).txt
	PYTHONPATH=lab python3 tests/bench/zfs_space.py $(BAKE_SHARE) >>$(O)/bench/bake-$(CLOCK).txt
	@python3 tests/bench/bake_report.py $(O)/bench/bake-$(CLOCK).txt
