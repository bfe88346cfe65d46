# SPDX-License-Identifier: BSD-2-Clause

CLOCK ?= counted
TIDY_FILES += tests/bench/first-answer.c

.PHONY: bench bench-create bench-save install-bench-tools

bench: bench-create bench-save ## Time xl and chaos (CLOCK=counted or real)

bench-create:
	@mkdir -p $(O)/bench
	lab/run --no-linux --xenstore on --clock $(CLOCK) --timeout 1800 tests/bench/create.sh \
		>$(O)/bench/create-$(CLOCK).txt
	@python3 tests/bench/report.py $(O)/bench/create-$(CLOCK).txt $(CLOCK)

bench-save:
	@mkdir -p $(O)/bench
	lab/run --no-linux --xenstore on --clock $(CLOCK) --timeout 1800 tests/bench/save.sh \
		>$(O)/bench/save-$(CLOCK).txt
	@python3 tests/bench/save_report.py $(O)/bench/save-$(CLOCK).txt $(CLOCK)

$(O)/tools/first-answer: $(call objects,tests/bench/first-answer.c)
	$(call link,)

install-lab: install-bench-tools
install-bench-tools: $(O)/tools/first-answer
	install -D -t $(DESTDIR)$(BINDIR) $^
