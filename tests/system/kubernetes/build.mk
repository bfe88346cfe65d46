# SPDX-License-Identifier: BSD-2-Clause
# Pods: through the CRI on one host, and under a control plane on two.

KUBERNETES_RUN := tests/system/run --timeout 3000 --with tests/system/kubernetes/node.sh \
	--with tests/system/linux/shared/container-images.sh

.PHONY: test-kubernetes test-cri test-cluster test-node

test-kubernetes: test-cri test-cluster test-node ## Run pods under Kubernetes on two hosts, and critest

test-cri: system-test-files
	tools=$$(lab/tool source cri-tools) && $(KUBERNETES_RUN) --clock counted \
		--with $$tools/crictl --with $$tools/critest.test -- tests/system/kubernetes/cri.sh

# The control plane and the lab share one sandbox, which has no network to fill the cache from.
test-cluster: system-test-files
	lab/run /dev/null
	programs=$$(lab/tool source kubernetes) && $(ENTER) tests/system/kubernetes/control-plane $$programs \
		$(KUBERNETES_RUN) --hosts 2 --memory 3072 --dom0-memory 1280 --uplink 10250 \
		--with $$programs/kubelet --with $$programs/kubectl --with tests/system/kubernetes/web.yaml \
		-- tests/system/kubernetes/cluster.sh

test-node: system-test-files
	programs=$$(lab/tool source kubernetes) && files=$$(lab/tool source node-files) && \
		$(KUBERNETES_RUN) --init systemd --cpus 1 --xenstore on --with docs/guides/kubernetes.md \
		--with $$programs/kubelet --with $$files -- tests/system/kubernetes/server.sh
