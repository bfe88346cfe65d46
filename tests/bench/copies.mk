# SPDX-License-Identifier: BSD-2-Clause

COPIES ?= 2000
COPIES_SAMPLES = $(O)/bench/$@-$(CLOCK).txt

.PHONY: bench-copies bench-crowd

# $(call copies_bench,ARGUMENTS,LAB'S OPTIONS)
define copies_bench
@echo 'exec bash /share/copies.sh $(1)' >$(O)/bench/$@-$(CLOCK).sh
lab/run --clock $(CLOCK) --timeout 7200 $(2) --share tests/bench $(O)/bench/$@-$(CLOCK).sh \
	>>$(COPIES_SAMPLES)
endef

BENCHES += bench-copies
bench-copies: ## Time copies and forks of nginx, and measure their memory
	@mkdir -p $(O)/bench && rm -f $(COPIES_SAMPLES)
	$(call copies_bench,starts,--xenstore on)
	$(call copies_bench,stock,--xen stock)
	@python3 tests/bench/copies_report.py $(COPIES_SAMPLES) $(CLOCK)

bench-crowd: ## Run COPIES=2000 sharing copies of nginx, in 18 GiB
	@mkdir -p $(O)/bench && rm -f $(COPIES_SAMPLES)
	$(call copies_bench,crowd $(COPIES),--memory 18432 --dom0-memory 3072)
	@python3 tests/bench/copies_report.py $(COPIES_SAMPLES) $(CLOCK)
