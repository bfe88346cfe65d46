# SPDX-License-Identifier: BSD-2-Clause
# chaos beside a process, crun, Docker and xl, in the lab or on a real host.

# How long each kind's starts may take together.
BUDGET ?= 60
COMPARE := tests/bench/toolstack/compare.sh

.PHONY: bench-compare bench-compare-xen bench-compare-none bench-host

bench-compare: bench-compare-xen bench-compare-none ## Time a process, crun, Docker, chaos and xl (BUDGET=60)
	cat $(^:bench-%=$(O)/bench/%-$(CLOCK).txt) >$(O)/bench/compare-$(CLOCK).txt
	@$(ENTER) python3 tests/bench/toolstack/report.py $(O)/bench/compare-$(CLOCK).txt $(CLOCK)

bench-compare-xen: MACHINE := --xenstore on --memory 14336 --dom0-memory 4096
bench-compare-none: MACHINE := --xen none --memory 14336
bench-compare-xen bench-compare-none: bench-compare-%:
	@mkdir -p $(O)/bench
	@echo 'exec bash /share/compare.sh $(BUDGET)' >$(O)/bench/compare-$*.sh
	lab/run $(MACHINE) --clock $(CLOCK) --timeout 28800 --share tests/bench/toolstack \
		$(O)/bench/compare-$*.sh >$(O)/bench/compare-$*-$(CLOCK).txt

# As root. A run in Dom0 and one without Xen each keep their samples, and the report has both.
bench-host: SYSTEM = $(if $(wildcard /proc/xen),xen,none)
bench-host: $(BENCH_PROGRAMS) ## The same on this host, with a report in build/bench/compare-host.html
	@python3 -c 'import matplotlib' || { echo 'the report needs python3-matplotlib' >&2; exit 1; }
	PATH=$(abspath $(O)/bench/bin):$$PATH bash $(COMPARE) $(BUDGET) >$(O)/bench/compare.part
	mv $(O)/bench/compare.part $(O)/bench/compare-$(SYSTEM)-host.txt
	cat $(O)/bench/compare-*-host.txt >$(O)/bench/compare-host.txt
	python3 tests/bench/toolstack/report.py $(O)/bench/compare-host.txt host
