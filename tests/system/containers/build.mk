# SPDX-License-Identifier: BSD-2-Clause
# Containers. The counted clock skips the time that they spend waiting.

CONTAINERS_RUN := tests/system/run --timeout 3000 --clock counted \
	--with tests/system/linux/shared/container-images.sh --with tests/system/containers/boxes.sh \
	--with tests/system/containers/tasks.sh

include tests/system/containers/bindings.mk

TIDY_FILES += tests/system/containers/hostile-pod.c
build-system-test-files: $(O)/tools/hostile-pod
$(O)/tools/hostile-pod: $(call objects,tests/system/containers/hostile-pod.c)
	$(call link,-ljson-c)

.PHONY: test-containers test-real-containers test-container-server

test-containers: binding-test-files ## Run the tests of chaos run, exec and cp, the bindings and the shim
	$(CONTAINERS_RUN) $(BINDING_TESTS) \
		-- $(addprefix tests/system/containers/,agent.sh bindings.sh docker.sh layers.sh lives.sh \
			pod-networks.sh pods.sh run.sh shim.sh volumes.sh)

test-real-containers: system-test-files ## Run Python and PostgreSQL, from a registry
	images=$$(lab/tool images containers) && $(CONTAINERS_RUN) --memory 6144 \
		--with "$$images/python.tar" --with "$$images/postgres.tar" \
		-- tests/system/containers/real.sh

# Each suite has its own kind of reboot. Beside another lab, a second CPU would make a bake take minutes.
test-container-server: system-test-files
	for suite in server power-cut; do \
		tests/system/run --init systemd --cpus 1 --xenstore on --timeout 1800 \
			--with tests/system/linux/shared/container-images.sh \
			-- tests/system/containers/$$suite.sh || exit; \
	done
