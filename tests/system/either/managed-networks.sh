# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# Managed networks. It would be wrong if a guest had no address or another's, lost its own, or
# left an address, a port or a rule behind.

is_refused_at() {
	! true 2>/dev/null <"/dev/tcp/$1/$2"
}

test_guests_with_no_address_in_their_config_all_answer() {
	local name addresses=

	chaos pool add "$DAYTIME" 2 vif=network=default
	for name in a b c; do
		daytime_on $name network=default
		addresses+=$(address_of $name)$'\n'
	done
	same "$(chaos pool list --json | jq '.[0].hits >= 2')" true
	same "$(sort -u <<<"$addresses" | grep -c .)" 3
	for name in $addresses; do
		tells_the_time "$name"
	done
	matches "$(chaos list a)" " $(address_of a)\$"
	same "$(chaos net list --json | jq -c 'map([.name, .guests, .internal])')" '[["default",3,false]]'
}

test_a_published_port_is_on_loopback_and_has_one_owner() {
	daytime_on a network=default 'ports=["1313:13"]'
	contains "$(cat </dev/tcp/127.0.0.1/1313)" -
	is_refused_at 198.18.0.1 1313
	refused 'port 127.0.0.1:1313/tcp is in use by guest "a"' \
		daytime_on b network=default 'ports=["0.0.0.0:1313:13"]'
	chaos destroy a
	eventually is_refused_at 127.0.0.1 1313
	daytime_on b network=default 'ports=["0.0.0.0:1313:13"]'
	contains "$(cat </dev/tcp/198.18.0.1/1313)" -
}

# On stock Xen, only in test-all.

test_a_guest_keeps_its_address_through_a_restart_and_a_save() {
	local address id

	chaos net add small 10.7.0.0/29
	daytime_on a network=small 'ports=["1313:13"]'
	address=$(address_of a) id=$(field a id)
	chaos reboot a
	eventually has_new_id a "$id"
	same "$(address_of a)" "$address"
	eventually tells_the_time "$address"
	chaos save a saved
	for id in 1 2 3 4; do
		daytime_on "b$id" network=small
	done
	chaos restore --wait saved
	same "$(address_of a)" "$address"
	tells_the_time "$address"
	contains "$(cat </dev/tcp/127.0.0.1/1313)" -
	refused 'network "small" is full: 10.7.0.0/29 has room for 5 guests' daytime_on c network=small
	refused 'network "small" is in use by guest' chaos net remove small
	chaos destroy a
	daytime_on c network=small
	tells_the_time "$address"
}

# Only in test-all.

test_bad_networks_and_addresses_are_refused_with_the_cause() {
	chaos net add one 10.7.0.0/24 fd00:7::/64
	refused 'network "one" already exists' chaos net add one 10.8.0.0/24
	refused 'subnet 10.0.0.0/12 overlaps 10.7.0.0/24 of network "one"' chaos net add two 10.0.0.0/12
	refused 'overlaps fd00:7::/64 of network "one"' chaos net add two 10.8.0.0/24 fd00:7::/48
	refused "overlaps this host's route to 198.18.0.0/16 on xenbr0" chaos net add two 198.18.7.0/24
	refused 'its subnet is 10.8.0.0/24' chaos net add two 10.8.0.1/24
	refused 'needs a prefix length from 8 to 30' chaos net add two 10.8.0.0/31
	refused 'link-local' chaos net add two 169.254.7.0/24
	refused 'needs an IPv4 subnet' chaos net add two fd00:8::/64
	refused "a network's name is" chaos net add ../two 10.8.0.0/24
	refused 'network "two" does not exist' chaos net remove two
	refused 'network "two" does not exist' daytime_on a network=two
	refused 'which has 10.7.0.2 to 10.7.0.254' daytime_on a network=one,ip=10.7.0.1
	refused 'which gives fd00:7::9' daytime_on a 'network=one,ip=10.7.0.9 fd00:7::8'
	daytime_on a network=one,ip=10.7.0.9
	same "$(address_of a 1)" fd00:7::9
	refused 'ip 10.7.0.9 is in use by guest "a"' daytime_on b network=one,ip=10.7.0.9
	refused 'ports needs a vif on a managed network' chaos create "$DAYTIME" 'ports=["80:80"]'
	refused 'an address that this host does not have' daytime_on b network=one 'ports=["192.0.2.1:80:80"]'
	socat TCP-LISTEN:1313,reuseaddr,fork /dev/null &
	# shellcheck disable=SC2064 # It is this one.
	trap "kill $!" EXIT
	eventually fails 1 is_refused_at 127.0.0.1 1313
	refused 'in use by a program in Domain-0' daytime_on b network=one 'ports=["1313:13"]'
}

test_doctor_finds_a_route_that_has_come_to_overlap_a_network() {
	chaos net add one 10.7.0.0/24 fd00:7::/64
	daytime_on a network=one,ip=10.7.0.5
	contains "$(chaos doctor || true)" "one overlaps none of the host's routes"
	ip link add other up type dummy
	ip address add 10.7.0.200/25 dev other
	fails 1 chaos doctor >report
	contains "$(<report)" "one: subnet 10.7.0.0/24 overlaps this host's route to 10.7.0.128/25 on other"
}

test_the_default_network_avoids_the_routes_of_the_host() {
	daemon stop xendevd
	rm -rf /var/lib/chaos/networks
	ip link add other up type dummy
	ip address add 10.203.7.1/24 dev other
	ip route add 10.204.0.0/15 dev other
	same "$(gateway_of default)" 10.206.0.1
	daemon start xendevd
	daytime_on a network=default
	tells_the_time "$(address_of a)"
	chaos destroy a
	ip link delete other
	chaos net remove default
	chaos net add default 10.203.0.0/16
}

has_no_trace_of() {
	lacks "$(ip address && ip route && ip -6 route && nft list ruleset)" "$1"
}

test_a_network_that_is_removed_leaves_nothing() {
	chaos net add one 10.7.0.0/24 fd00:7::/64
	chaos pool add "$DAYTIME" 1 vif=network=one
	refused 'network "one" is in use by a pool' chaos net remove one
	chaos pool remove "$DAYTIME" vif=network=one
	chaos net remove one
	eventually has_no_trace_of 10.7.0.
	eventually has_no_trace_of fd00:7:
	chaos net add one 10.7.0.0/16
	daytime_on a network=one
	tells_the_time "$(address_of a)"
}

test_a_shell_gives_its_address_to_a_guest_that_needs_it() {
	chaos net add tiny 10.7.0.0/30
	chaos pool add "$DAYTIME" 1 vif=network=tiny
	daytime_on a network=tiny memory=3
	tells_the_time 10.7.0.2
	daemon restart xendevd
	tells_the_time 10.7.0.2
	chaos destroy a
	daytime_on b network=tiny
	tells_the_time 10.7.0.2
}

test_a_shell_serves_a_guest_on_another_network_or_bridge() {
	chaos net add one 10.7.0.0/24 fd00:7::/64
	chaos pool add "$DAYTIME" 3 vif=network=one
	chaos create --wait "$DAYTIME"
	tells_the_time 198.18.0.2
	daytime_on a network=default
	tells_the_time "$(address_of a)"
	daytime_on b network=one,mac=00:16:3e:00:00:42,vifname=b
	tells_the_time "$(address_of b)"
	same "$(chaos pool list --json | jq '.[0].hits')" 3
	chaos pool remove "$DAYTIME" vif=network=one
	chaos pool add "$DAYTIME" 1
	daytime_on c network=default
	tells_the_time "$(address_of c)"
}

test_each_copy_has_its_own_address() {
	local name

	chaos bake "$DAYTIME" image extra= vif=network=default 'ports=["1313:13"]'
	echo 'baked = "image"' >copy.cfg
	chaos pool add copy.cfg 1
	for name in a b; do
		chaos create --wait copy.cfg name=$name
		tells_the_time "$(address_of $name)"
	done
	is_refused_at 127.0.0.1 1313
}

test_a_vif_that_is_attached_gets_an_address_and_gives_it_back() {
	probe a ready --wait
	chaos network-attach a network=default allow=none
	contains "$(ip route get "$(address_of a)")" "dev vif$(field a id).0"
	chaos network-detach -f a 0
	eventually networks_are_unused
}

# is_listened_on PORT
is_listened_on() {
	grep -q ":$(printf %04X "$1") 00000000:0000 0A" /proc/net/tcp
}

test_a_published_port_is_kept_from_programs_in_dom0() {
	local id

	daytime_on a network=default 'ports=["1313:13", "0.0.0.0:1314:13/udp"]'
	is_kept TCP-LISTEN:1313
	is_kept UDP-RECV:1314,bind=198.18.0.1
	id=$(field a id)
	chaos reboot a
	eventually has_new_id a "$id"
	eventually has_one_member
	is_kept TCP-LISTEN:1313
	daemon restart xendevd
	is_kept TCP-LISTEN:1313
	contains "$(cat </dev/tcp/127.0.0.1/1313)" -

	chaos destroy a
	eventually fails 1 is_listened_on 1313
	socat TCP-LISTEN:1313,reuseaddr,so-bindtodevice=xenbr0 /dev/null &
	# shellcheck disable=SC2064 # It is this one.
	trap "kill $!" EXIT
	eventually is_listened_on 1313
	refused 'in use by a program in Domain-0' daytime_on a network=default 'ports=["0.0.0.0:1313:13"]'
}

test_a_guest_comes_back_with_its_port_and_its_limit() {
	local round id

	daytime_on a network=default,allow=none 'ports=["1313:13"]'
	# Only then can a program take the port.
	daemon stop xendevd
	socat TCP-LISTEN:1313,reuseaddr,fork /dev/null &
	# shellcheck disable=SC2064 # It is this one.
	trap "kill $!" EXIT
	eventually is_listened_on 1313
	daemon start xendevd
	for round in 1 2 3; do
		id=$(field a id)
		chaos reboot a
		eventually has_new_id a "$id"
		eventually has_one_member
		contains "$(nft list table inet chaos)" "$(address_of a) : jump"
		eventually tells_the_time "$(address_of a)"
		contains "$(cat </dev/tcp/127.0.0.1/1313)" - || { echo "in round $round" && false; }
	done
}

has_one_member() {
	local members=(/run/chaos/members/*)

	((${#members[@]} == 1))
}

test_a_preserved_guest_keeps_its_address_and_port() {
	chaos net add one 10.7.0.0/24
	daytime_on a network=one,ip=10.7.0.9 'ports=["1313:13"]' on_poweroff=preserve
	chaos shutdown a
	eventually has a phase ended
	refused 'is in use by guest "a"' daytime_on b network=one,ip=10.7.0.9
	refused 'is in use by guest "a"' daytime_on b network=one 'ports=["1313:13"]'
}

test_a_guest_is_refused_an_address_that_would_cut_it_off() {
	chaos net add one 10.7.1.0/24
	daytime_on a network=one,ip=10.7.1.9
	refused "two of its vifs have ip 10.7.1.9" chaos network-attach a network=one ip=10.7.1.9
	tells_the_time 10.7.1.9
	chaos save a saved
	chaos net remove one
	chaos net add one 10.7.0.0/16
	refused "ip 10.7.1.9/24 is of another subnet than 10.7.0.0/16" chaos restore saved
}

test_a_veth_is_no_way_out() {
	ip link add other up type dummy
	ip link add container up type veth peer name inner
	daytime_on a network=default
	eventually has_uplink other
	fails 1 has_uplink container
	ip link delete container
}

has_uplink() {
	[[ $(nft list set inet chaos uplinks) == *\"$1\"* ]]
}

test_ports_go_with_their_vif() {
	local id

	probe a ready --wait vif=network=default 'ports=["1313:13"]'
	id=$(field a id)
	chaos network-detach -f a 0
	daytime_on b network=default 'ports=["1313:13"]'
	chaos reboot a
	eventually has_new_id a "$id"
	contains "$(cat </dev/tcp/127.0.0.1/1313)" -
}

test_a_create_that_is_refused_for_its_address_or_port_takes_no_shell() {
	chaos net add one 10.7.0.0/24
	daytime_on a network=one,ip=10.7.0.9 'ports=["1313:13"]'
	chaos pool add "$DAYTIME" 1 vif=network=one
	refused 'is in use by guest "a"' daytime_on b network=one,ip=10.7.0.9
	refused 'is in use by guest "a"' daytime_on b network=one 'ports=["1313:13"]'
	same "$(chaos pool list --json | jq '.[0].hits')" 0
}

test_xendevd_catches_up_with_what_happened_while_it_was_stopped() {
	daytime_on a network=default 'ports=["1313:13"]'
	daytime_on b network=default,allow=none 'ports=["1314:13"]'
	daemon kill xendevd
	chaos destroy b
	contains "$(cat </dev/tcp/127.0.0.1/1313)" -
	daemon start xendevd
	is_refused_at 127.0.0.1 1314
	contains "$(cat </dev/tcp/127.0.0.1/1313)" -
}

test_a_create_that_is_killed_at_any_step_leaves_no_address_or_rule() {
	local call count=0

	daemon stop chaosd
	daytime_on first network=default
	chaos destroy first
	for call in symlinkat:when={1,2,3} flock:when={2..9..2} unlink linkat:when={2,3}; do
		strace -o calls -e "trace=${call%%:*}" -e "inject=$call:signal=KILL" chaos create -q \
			"$DAYTIME" extra= vif=network=default,allow=none 'ports=["1313:13"]' ||
			count=$((count + 1))
		chaos destroy daytime || true
		eventually host_is_clean
		eventually networks_are_unused
	done
	((count >= 8))
}

test_chaosd_that_is_killed_leaves_no_address_of_a_shell() {
	chaos pool add "$DAYTIME" 2 vif=network=default
	daemon kill chaosd
	rm /run/chaos/pools/*
	daemon start chaosd
	eventually networks_are_unused
}
