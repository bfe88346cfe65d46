# SPDX-License-Identifier: BSD-2-Clause

CLOCK ?= counted
TIDY_FILES += tests/bench/first-answer.c

.PHONY: bench install-bench-tools

bench: ## Time xl and chaos in one boot (CLOCK=counted or real)
	@mkdir -p $(O)/bench
	lab/run --no-linux --xenstore on --clock $(CLOCK) --timeout 1800 tests/bench/create.sh \
		>$(O)/bench/create-$(CLOCK).txt
	@python3 tests/bench/report.py $(O)/bench/create-$(CLOCK).txt $(CLOCK)

$(O)/tools/first-answer: $(call objects,tests/bench/first-answer.c)
	$(call link,)

install-lab: install-bench-tools
install-bench-tools: $(O)/tools/first-answer
	install -D -t $(DESTDIR)$(BINDIR) $^
