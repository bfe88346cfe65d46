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

# is_kept SOCAT-ADDRESS: a program in Dom0 is told that the port is in use.
is_kept() {
	fails 1 timeout "$PATIENCE" socat -u "$1,reuseaddr" /dev/null 2>said
	contains "$(<said)" "Address already in use"
}

# No guest has an address, a port, a route or a rule.
networks_are_unused() {
	local left=(/run/chaos/{addresses,ports,members,reserved}/*)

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

# look_up GATEWAY DIG-ARGUMENT...: Dom0 asks a network's resolver.
look_up() {
	dig +tries=1 +time="$PATIENCE" "@$1" "${@:2}"
}

# serve_outside_names: the host's resolvers become one that is down, and one that logs to ./asked
# and has 192.0.2.7 for all of outside.test.
serve_outside_names() {
	cp /etc/resolv.conf resolv.conf
	printf 'nameserver %s\n' 127.0.0.54 127.0.0.53 >/etc/resolv.conf
	dnsmasq --no-daemon --conf-file=/dev/null --no-resolv --no-hosts --bind-interfaces \
		--listen-address=127.0.0.53 --address=/outside.test/192.0.2.7 --log-queries 2>asked &
	helpers+=" $!"
	trap 'kill $helpers; cp resolv.conf /etc/resolv.conf' EXIT
	eventually grep -q started asked
}

# python_on NAME VIF <PROGRAM: print what it prints.
python_on() {
	{ cat && echo 'print("the end")'; } >"$1.py"
	chaos create -q /usr/share/chaos/examples/minipython.cfg "name=$1" "ramdisk=$PWD/$1.py" "vif=$2"
	eventually is_gone "$1" || eventually is_gone "$1" || return
	logged "$1" "the end" && chaos logs "$1" | tr -d '\r' | sed '/^the end$/,$d'
}
