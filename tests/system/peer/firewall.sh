# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a firewall that moved lost its rules or flows, or the bridges lost their way.

# Only in test-all.

# shellcheck source=tests/system/peer/shared/two-hosts.sh
. /share/two-hosts.sh

# The link for migrations joins the hosts' inside bridges here, so the guest goes through `on`.
test_firewall_moves_with_its_flows() {
	local inside=$'link add other up arp off mtu 1500 type bridge\nlink set eth2 master other'
	local mac=00:16:3e:00:00:07

	trap 'on peer ip link delete other </dev/null' EXIT
	ip -batch - <<<"$inside"
	on peer ip -batch - <<<"$inside"
	on_peer configure 'incoming_bridges += [ "other" ]'
	echo "allow in tcp to $KEEPER_ADDRESS port 7" >rules
	chaos create --wait /usr/share/chaos/examples/firewall.cfg ramdisk="$PWD/rules" \
		"vif=['bridge=xenbr0', 'bridge=other']"
	chaos create --wait "$DAYTIME" "vif=['bridge=other']"
	keeper "" "vif=['bridge=other,mac=$mac']"
	keeper_answers 1 0

	chaos migrate -s on firewall peer
	# Nobody else has sent anything, so only the firewall can have taught these.
	eventually peer_has_learnt "$mac dev vif*.0 master xenbr0" \
		"$(</sys/class/net/xenbr0/address) dev vif*.1 master other"
	keeper_answers 2 0
	keeper_connect
	keeper_answers 3 0
	fails 124 timeout 1 bash -c ": </dev/tcp/198.18.0.2/13"
	# ARP passes, so it was the rules that stopped that.
	eventually is_neighbour 198.18.0.2
}

# peer_has_learnt PATTERN...
peer_has_learnt() {
	local table pattern

	table=$(on peer bridge fdb show </dev/null)
	for pattern; do
		grep -q "^${pattern/\*/[0-9]*}" <<<"$table" || return
	done
}

is_neighbour() {
	contains "$(ip neighbour show "$1")" lladdr
}
