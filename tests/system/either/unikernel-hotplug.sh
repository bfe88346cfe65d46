# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a unikernel held on to a vif that goes, or overlooked one that comes.

# On stock Xen, only in test-all.

test_connection_outlives_its_vifs() {
	local count rounds=2

	# More vifs than one frame of grants could serve if they were not given back.
	[[ $STORE != noxs ]] || rounds=7
	keeper
	for ((count = 1; count <= rounds; count++)); do
		keeper_answers "$count" 0
		chaos network-detach keeper 0
		chaos network-attach keeper bridge=xenbr0 "mac=00:16:3e:00:00:0$count"
	done
	keeper_answers "$count" 0
	contains "$(ip neighbour show "$KEEPER_ADDRESS")" 00:16:3e:00:00:0$rounds
}

test_next_vif_takes_over() {
	keeper "" "vif=['bridge=xenbr0', 'bridge=xenbr0']"
	keeper_answers 1 0
	chaos network-detach keeper 0
	keeper_answers 2 0
	logged keeper "vif 0: the back end closed"
}

test_daytime_waits_for_its_first_vif() {
	chaos create "$DAYTIME" "vif=[]"
	eventually logged daytime "waiting until a vif is attached"
	chaos network-attach daytime bridge=xenbr0
	eventually logged daytime "daytime: ready"
	tells_the_time 198.18.0.2
}
