# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# Bursts of creates, for a rate to compare between hosts with different numbers of CPUs.
# shellcheck source=tests/bench/toolstack/host.sh
. "${BASH_SOURCE[0]%/*}/host.sh"

pool_add 16 $DAYTIME "${MANAGED[@]}"
for _ in 1 2 3; do
	creates -p 0 -k 0 -m "cpus-$(nproc)" 100 $DAYTIME "${MANAGED[@]}" | grep ^total
	destroy_all
	sleep 2
done
