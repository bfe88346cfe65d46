# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if two guests had one MAC address on one bridge, or an address stayed taken.

# On stock Xen, only in test-all.

readonly ADDRESS_IN_USE=00:16:3e:00:00:42

# with_mac NAME [VIF-OPTION [ARGUMENT...]]
with_mac() {
	probe "$1" ready --wait "vif=mac=$ADDRESS_IN_USE${2:+,$2}" "${@:3}"
}

mac_of() {
	chaos network-list --json "$1" | jq -r '.[0].mac'
}

test_a_mac_address_has_one_guest_on_each_bridge() {
	local taken="MAC address $ADDRESS_IN_USE is in use on xenbr0 by guest \"a\""

	ip link add other type bridge
	chaos bake "$DAYTIME" image
	with_mac a
	refused "$taken" with_mac b
	refused "$taken" chaos create "$DAYTIME" baked=image vif=mac=$ADDRESS_IN_USE
	with_mac b bridge=other
	refused "$taken" chaos network-attach b mac=$ADDRESS_IN_USE
	chaos network-detach -f a 0
	chaos network-attach b mac=$ADDRESS_IN_USE
	refused 'by guest "b"' with_mac c
	chaos destroy b
	with_mac c
	chaos destroy a c
	same "$(find /run/chaos -name "*$ADDRESS_IN_USE*")" ""
}

test_a_twin_cannot_take_a_made_up_address() {
	chaos pool add "$DAYTIME" 1
	chaos create --wait "$DAYTIME"
	chaos save -c daytime saved
	refused "MAC address $(mac_of daytime) is in use" chaos restore saved name=twin
	tells_the_time 198.18.0.2
	chaos destroy daytime
	chaos restore --wait saved name=twin
}

test_an_address_outlasts_a_restart_and_not_an_end() {
	local id

	with_mac a "" on_poweroff=preserve
	id=$(field a id)
	chaos reboot a
	eventually has_new_id a "$id"
	eventually has a state blocked
	refused 'by guest "a"' with_mac b
	chaos shutdown -w a
	with_mac b
	chaos destroy a
	refused 'by guest "b"' with_mac c
}
