# SPDX-License-Identifier: BSD-2-Clause

.PHONY: bench-containerd bench-pods

BENCHES += bench-containerd
bench-containerd: ## Time ctr run with chaos's runtime beside runc
	@mkdir -p $(O)/bench
	lab/run --clock $(CLOCK) --timeout 1800 tests/bench/containerd.sh >$(O)/bench/$@-$(CLOCK).txt
	@python3 tests/bench/containerd_report.py $(O)/bench/$@-$(CLOCK).txt $(CLOCK)

bench-pods: ## Time a pod beside crun's, and weigh it
	@mkdir -p $(O)/bench/pods
	tools=$$(lab/tool source cri-tools) && cp $$tools/crictl tests/system/kubernetes/node.sh \
		tests/system/linux/shared/container-images.sh $(O)/bench/pods
	lab/run --clock $(CLOCK) --timeout 1800 --share $(O)/bench/pods tests/bench/pods.sh \
		>$(O)/bench/$@-$(CLOCK).txt
	@python3 tests/bench/pods_report.py $(O)/bench/$@-$(CLOCK).txt $(CLOCK)
