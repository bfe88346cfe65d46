# SPDX-License-Identifier: BSD-2-Clause

.PHONY: bench-containerd

BENCHES += bench-containerd
bench-containerd: ## Time ctr run with chaos's runtime beside runc
	@mkdir -p $(O)/bench
	lab/run --clock $(CLOCK) --timeout 1800 tests/bench/containerd.sh >$(O)/bench/$@-$(CLOCK).txt
	@python3 tests/bench/containerd_report.py $(O)/bench/$@-$(CLOCK).txt $(CLOCK)
