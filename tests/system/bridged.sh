# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# For the suites about plain bridges.

# owns GUEST ADDRESS: xendevd has made its first vif the owner, which comes a moment after a create.
owns() {
	local value

	read_field "$1" id && contains "$(exec nft list set bridge chaos own)" "\"vif$value.0\" . $2"
}

# No guest has a hold or a part in the rules. Dom0's port is 0.
bridges_are_unused() {
	local left=(/run/chaos/{macs,ips}/*) sets

	sets=$(exec nft 'list set bridge chaos own_macs; list set bridge chaos own; list set bridge chaos own6
		list set bridge chaos known; list set bridge chaos closed')
	same "${left[*]}" "" || return
	[[ ! $sets =~ (\{|,)[[:space:]]+(\"vif|[1-9]) ]] || fail "the rules still have: $sets"
}
