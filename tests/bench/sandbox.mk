# SPDX-License-Identifier: BSD-2-Clause

SANDBOX_SHARE = $(O)/bench/sandbox-$(CLOCK)

.PHONY: bench-sandbox

BENCHES += bench-sandbox
bench-sandbox: installed-bindings ## Time a request to the Python and Go sandboxes
	@rm -rf $(SANDBOX_SHARE) && mkdir -p $(SANDBOX_SHARE)
	images=$$(lab/tool images containers) && \
		cp "$$images/python.tar" $(O)/bindings/installed/sandbox tests/bench/sandbox_times.py $(SANDBOX_SHARE)
	lab/run --clock $(CLOCK) --timeout 1800 --share $(SANDBOX_SHARE) tests/bench/sandbox.sh \
		>$(O)/bench/$@-$(CLOCK).txt
	@rm -r $(SANDBOX_SHARE)
	@python3 tests/bench/sandbox_report.py $(O)/bench/$@-$(CLOCK).txt $(CLOCK)
