# SPDX-License-Identifier: BSD-2-Clause
# Migration: two hosts without XenStore, and two on Debian's Xen. either/ runs on both pairs.

PEER_RUN := tests/system/run --hosts 2 --memory 1536 --timeout 1800 \
	--with tests/system/peer/shared/two-hosts.sh --with tests/system/linux/shared/live-guest.sh \
	--with tests/system/linux/shared/container-images.sh \
	--with tests/system/peer/shared/ganeti-node --with "$$(lab/tool source ganeti)"

.PHONY: test-peer test-peer-noxs test-peer-stock

test-peer: test-peer-noxs test-peer-stock ## Run the migration tests on two hosts

test-peer-noxs: system-test-files
	$(PEER_RUN) -- tests/system/peer/either/*.sh tests/system/peer/*.sh

test-peer-stock: system-test-files
	$(PEER_RUN) --xen stock -- tests/system/peer/either/*.sh tests/system/peer/stock/*.sh
