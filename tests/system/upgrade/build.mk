# SPDX-License-Identifier: BSD-2-Clause
# A server that has the first release's packages gets today's.

.PHONY: test-upgrade

test-upgrade: system-test-files ## Upgrade the first release's packages while guests run
	released=$$(lab/tool source first-release) && \
		tests/system/run --init systemd --xenstore on --cpus 1 --timeout 1800 --with "$$released" \
		--setup tests/system/upgrade/setup -- tests/system/upgrade/*.sh
