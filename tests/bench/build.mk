# SPDX-License-Identifier: BSD-2-Clause

CLOCK ?= counted
SIZE ?= quick
GUESTS ?= 4000
NOOPS ?= 30000
BENCH_TOOLS := creates first-answer gauge one-request stopwatch
BENCH_PROGRAMS := $(addprefix $(O)/bench/bin/,$(BENCH_TOOLS) empty)
TIDY_FILES += $(patsubst %,tests/bench/%.c,$(BENCH_TOOLS) empty timing)

.PHONY: bench bench-full bench-latency bench-density bench-networks bench-large bench-cpus \
	bench-noops bench-host-xl install-bench-tools

# $(call toolstack_bench,NAME,SCRIPT AND ARGUMENTS,LAB'S MEMORY[,ITS OTHER OPTIONS])
define toolstack_bench
@mkdir -p $(O)/bench
@echo 'exec bash /share/$(2)' >$(O)/bench/$(1)-$(CLOCK).sh
lab/run $(or $(4),--no-linux --share tests/bench/toolstack) --xenstore on --clock $(CLOCK) --memory $(3) \
	--timeout 14400 $(O)/bench/$(1)-$(CLOCK).sh >$(O)/bench/$(1)-$(CLOCK).txt
@$(ENTER) python3 tests/bench/toolstack/report.py $(O)/bench/$(1)-$(CLOCK).txt $(CLOCK)
endef

# The longest first. Other fragments add to it.
BENCHES := bench-latency bench-density bench-networks bench-noops

# The counted clock does not mind what else the machine is doing.
bench: ## Time xl and chaos (CLOCK=counted or real)
	$(MAKE) -j$(if $(filter counted,$(CLOCK)),$(TEST_JOBS),1) --output-sync --keep-going \
		GUESTS=400 NOOPS=200 $(BENCHES)

bench-latency:
	$(call toolstack_bench,latency,latency.sh,4096)

bench-density:
	$(call toolstack_bench,density,density.sh quick,4096)

bench-networks: ## Time creates on a bridge and on a managed network (GUESTS=4000, in 16 GiB)
	$(call toolstack_bench,networks,networks.sh $(GUESTS),$$((2048 + $(GUESTS) * 7 / 2)))

bench-large: ## Time a guest of 2 GiB, and pooled creates beside it, in 6 GiB
	$(call toolstack_bench,large,large.sh,6144 --dom0-memory 3072)

# Only on the real clock do two CPUs run at once.
bench-cpus: ## Time sustained creates on one CPU and on two, on the real clock
	@mkdir -p $(O)/bench
	@echo 'exec bash /share/cpus.sh' >$(O)/bench/cpus.sh
	for cpus in 1 2; do \
		lab/run --no-linux --xenstore on --cpus $$cpus --share tests/bench/toolstack \
			$(O)/bench/cpus.sh || exit; \
	done >$(O)/bench/cpus-real.txt
	@$(ENTER) python3 tests/bench/toolstack/report.py $(O)/bench/cpus-real.txt real


# A guest has 1.3 MiB of Xen's memory, and writes to about a quarter of it.
bench-noops: ## Time creates as noop guests mount up (NOOPS=30000, in 12 GiB)
	$(call toolstack_bench,noops,noops.sh $(NOOPS),$$((5120 + $(NOOPS) * 4 / 3)) --sparse)

bench-full: bench-large bench-noops bench-compare bench-uses ## Run the large benchmarks, for some hours, in 18 GiB
	$(call toolstack_bench,density-full,density.sh full,18432)

# In the Dom0 of a real host, as root, with chaos and its guests installed.
bench-host-xl: $(BENCH_PROGRAMS) ## Time xl and chaos on this Xen host (SIZE=quick or full)
	for script in latency density; do \
		PATH=$(abspath $(O)/bench/bin):$$PATH bash tests/bench/toolstack/$$script.sh $(SIZE) \
			>$(O)/bench/$$script-host.txt && \
		python3 tests/bench/toolstack/report.py $(O)/bench/$$script-host.txt host || exit; \
	done

$(BENCH_TOOLS:%=$(O)/bench/bin/%): $(O)/bench/bin/%: $(call objects,tests/bench/%.c tests/bench/timing.c) \
		$(O)/lib/libchaos.so
	$(call link,-lxenctrl)

$(O)/bench/bin/empty: $(call objects,tests/bench/empty.c)
	$(call link,-static)

install-lab: install-bench-tools
install-bench-tools: $(BENCH_PROGRAMS)
	install -D -t $(DESTDIR)$(BINDIR) $^
