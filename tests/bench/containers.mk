# SPDX-License-Identifier: BSD-2-Clause

.PHONY: bench-containers

BENCHES += bench-containers
bench-containers: ## Time chaos run and exec beside crun and runc
	@mkdir -p $(O)/bench
	lab/run --clock $(CLOCK) --timeout 1800 tests/bench/containers.sh >$(O)/bench/$@-$(CLOCK).txt
	@python3 tests/bench/containers_report.py $(O)/bench/$@-$(CLOCK).txt $(CLOCK)
