# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# For the suites about plain bridges.

# rule_sets NAME...: what these sets hold. nft lists only one in a command, or all.
rule_sets() {
	local table name pattern

	table=$(exec nft list table bridge chaos) || return
	for name; do
		pattern="set $name [{]([^}]*)[}]"
		matches "$table" "$pattern" && echo "${BASH_REMATCH[1]}" || return
	done
}

# owns GUEST ADDRESS: xendevd has made its first vif the owner, which comes a moment after a create.
owns() {
	local value

	read_field "$1" id && contains "$(exec nft list set bridge chaos own)" "\"vif$value.0\" . $2"
}

# No guest has a hold or a part in the rules. Dom0's port is 0.
bridges_are_unused() {
	local sets

	sets=$(rule_sets own_macs own own6 known closed opened) || return
	same "$(exec find /run/chaos/{macs,ips} -type l ! -lname Domain-0)" "" || return
	[[ ! $sets =~ (\{|,)[[:space:]]+(\"vif|[1-9]) ]] || fail "the rules still have: $sets"
}
