# SPDX-License-Identifier: BSD-2-Clause

TIDY_FILES += tests/bench/post-programs.c

.PHONY: bench-compute

BENCHES += bench-compute
bench-compute: ## Time the compute service's requests
	@mkdir -p $(O)/bench
	lab/run --no-linux --clock $(CLOCK) --timeout 1800 tests/bench/compute.sh \
		>$(O)/bench/compute-$(CLOCK).txt
	@python3 tests/bench/compute_report.py $(O)/bench/compute-$(CLOCK).txt $(CLOCK)

$(O)/tools/post-programs: $(call objects,tests/bench/post-programs.c)
	$(call link,)

install-bench-tools: $(O)/tools/post-programs
