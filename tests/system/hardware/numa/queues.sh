# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if netback were given a packet for a queue that the guest does not have.
# That takes a Dom0 with more CPUs, and so more queues, than the guest uses.

# Only in test-all.

test_packets_wait_until_a_vif_has_its_queues() {
	local address floods=()

	for address in 198.18.255.255 255.255.255.255 224.0.0.1; do
		ping -q -b -i 0.002 -I xenbr0 $address &>/dev/null &
		floods+=($!)
	done
	# shellcheck disable=SC2064 # The variable is gone by then.
	trap "kill ${floods[*]}" EXIT
	for _ in {1..8}; do
		chaos create --wait "$DAYTIME"
		chaos destroy daytime
	done
	lacks "$(dmesg)" "Invalid queue"
}
