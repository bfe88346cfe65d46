# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if 50 round trips left anything behind on either host.

# Only in test-all.

# shellcheck source=tests/system/peer/shared/two-hosts.sh
. /share/two-hosts.sh

round_trips() {
	local trip

	for ((trip = 0; trip < $1; trip++)); do
		chaos migrate daytime peer
		on peer chaos migrate daytime lab
	done
}

test_50_round_trips_leak_nothing() {
	local here there

	chaos create --wait "$DAYTIME"
	round_trips 2
	on_peer eventually host_is_clean
	here=$(holdings)
	there=$(on_peer holdings)
	round_trips 48
	tells_the_time 198.18.0.2
	eventually holds "$here"
	on_peer eventually holds "$there"
}
