# SPDX-License-Identifier: BSD-2-Clause

.PHONY: bench-services service-bench-images

BENCHES += bench-services
bench-services: ## Load httpd, dnsd and tlsproxy, and the same on Linux (CLOCK=counted or real)
	@mkdir -p $(O)/bench
	images=$$(lab/tool images services) && \
		lab/run --no-linux --clock $(CLOCK) --timeout 1800 --share "$$images" \
		tests/bench/services.sh >$(O)/bench/services-$(CLOCK).txt
	@python3 tests/bench/services_report.py $(O)/bench/services-$(CLOCK).txt $(CLOCK)

# Each unikernel's ramdisk, and a Linux image with the same files.
service-bench-images: OUT = $(LINUX_IMAGE_FOLDER)
service-bench-images: $(O)/bin/tinyx
	mkdir -p $(OUT)/site
	head -c 1K /dev/urandom >$(OUT)/site/small
	head -c 1M /dev/urandom >$(OUT)/site/large
	tar -cf $(OUT)/site.tar -C $(OUT)/site .
	cp tests/bench/services/zone $(OUT)
	openssl req -x509 -noenc -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=bench \
		-days 3650 -keyout - >$(OUT)/key.pem
	for image in "nginx --file /srv=$(OUT)/site" nsd \
		"stream --file /etc/nginx/key.pem=$(OUT)/key.pem"; do \
		set -- $$image && name=$$1 && shift && \
		$(TINYX_BUILD) tests/bench/services/$$name.toml -o $(OUT)/$$name --at . "$$@" || exit; \
	done
