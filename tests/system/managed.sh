# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# For the suites about managed networks.

# address_of GUEST [N]: its first address, or its Nth from 0.
address_of() {
	local json pattern='"addresses": \[[^"]*"([^"]+)"(,[^"]*"([^"]+)")?[^]]*]'

	json=$(exec chaos list --json -- "$1") || return
	matches "$json" "$pattern" && echo "${BASH_REMATCH[1 + 2 * ${2:-0}]}"
}

gateway_of() {
	chaos net list --json | jq -er --arg name "$1" '.[] | select(.name == $name) | .gateway'
}

# daytime_on NAME VIF [ARGUMENT...]: its config has no address.
daytime_on() {
	chaos create -q --wait "$DAYTIME" "name=$1" extra= "vif=$2" "${@:3}"
}

# linux_on NAME VIF [ARGUMENT...]: a shell waits on its port 23, for `inside`.
linux_on() {
	chaos create -q --wait /usr/share/chaos/examples/tinyx-noop.cfg "name=$1" memory=40 "vif=$2" \
		'extra+=tinyx.run="nc -ll -p 23 -e /bin/sh" tinyx.ready=23 xen_timer_slop=20M' "${@:3}"
}

# inside ADDRESS COMMAND: as in_guest, on a connection of its own.
inside() {
	local guest status=0

	exec {guest}<>"/dev/tcp/$1/23"
	in_guest "$2" || status=$?
	exec {guest}>&-
	return $status
}

# No guest has an address, a port, a route or a rule.
networks_are_unused() {
	local left=(/run/chaos/{addresses,ports,members}/*)

	same "${left[*]}" "" || return
	lacks "$(nft list ruleset | grep -E -A 2 'set senders|map |chain allow' || true)" elements &&
		lacks "$(nft list chains)" allow_
}

# After each test. Asking nft takes a process or two, so only after one that used a network.
remove_networks() {
	local path

	[[ /run/chaos/addresses -nt /tmp/before-test || /var/lib/chaos/networks -nt /tmp/before-test ]] ||
		return 0
	for path in /var/lib/chaos/networks/*; do
		[[ ! -f $path || $path == */default ]] || chaos net remove "${path##*/}" || return
	done
	eventually networks_are_unused
}
