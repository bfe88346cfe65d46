# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a guest lost its cap on the way, or if a peer chose any CPU pool that it liked.

# shellcheck source=tests/system/peer/shared/two-hosts.sh
. /share/two-hosts.sh

test_capped_guest_is_still_capped_after_a_reboot_and_a_migration() {
	probe p ready --wait kernel=/share/test-guests/probe cap=50
	chaos sched-credit2 -d p -w 128
	reboot_guest p
	eventually chaos migrate p peer
	on_peer has_share p 128 50
	on_peer reboot_guest p
	on_peer has_share p 128 50
}

# Only in test-all.
test_arrival_needs_leave_to_join_a_cpu_pool() {
	probe p ready --wait pool=00
	refused "is not in chaosd.conf's incoming_cpupools" chaos migrate p peer
	on_peer configure 'incoming_cpupools = [ "0*" ]'
	chaos migrate p peer
}

# Only in test-all.
test_new_config_gives_a_copy_its_cap_at_the_destination() {
	local mac

	keeper_bake cap=50
	chaos create --wait copy.cfg
	keeper_connect
	mac=$(chaos network-list --json keeper | jq -r '.[0].mac')
	on_peer configure "incoming_kernels += [ \"$SHELF\" ]"
	echo 'cpu_weight = 64' >>copy.cfg
	chaos migrate -C copy.cfg keeper peer
	keeper_goes_on
	on_peer has_share keeper 64 50
	contains "$(on peer chaos network-list keeper)" "$mac"
}
