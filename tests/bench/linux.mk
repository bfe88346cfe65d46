# SPDX-License-Identifier: BSD-2-Clause

.PHONY: bench-linux linux-bench-images

BENCHES += bench-linux
bench-linux: ## Time the Linux images under xl and chaos (CLOCK=counted or real)
	@mkdir -p $(O)/bench
	images=$$(lab/tool images bench) && \
		lab/run --xenstore on --clock $(CLOCK) --timeout 1800 --share "$$images" \
		tests/bench/linux.sh >$(O)/bench/linux-$(CLOCK).txt
	@python3 tests/bench/linux_report.py $(O)/bench/linux-$(CLOCK).txt $(CLOCK)

# The shipped images again, around Debian's kernel, where netfront is a module.
linux-bench-images: $(O)/bin/tinyx
	kernel=$$(lab/tool source stock-kernel) && \
	netfront=$$(find "$${kernel%/boot/*}" -name 'xen-netfront.ko*') && \
	for name in $(LINUX_IMAGES); do \
		$< build tinyx/recipes/$$name.toml -o $(LINUX_IMAGE_FOLDER)/$$name --at /root/$$name \
			--kernel "$$kernel" --module "$$netfront" --memory 192 || exit; \
	done
