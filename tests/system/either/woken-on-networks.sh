# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# chaos-wake on a managed network. It would be wrong if a sleeper lost its name, its address or its
# port, if a stranger woke it, or if any of those outlasted chaos-wake.

# shellcheck source=tests/system/waking.sh
. /share/waking.sh

# service_on NAME VIF [LINE...]
service_on() {
	[[ -d services ]] || mkdir services
	printf '%s\n' "$(<"$DAYTIME")" "name = '$1'; extra = ''; vif = [ '$2' ]" "${@:3}" >"services/$1.cfg"
}

# calls NAME VIF HOST SECONDS: a guest says whether it got the time from there.
calls() {
	python_on "$1" "$2" <<-END
		import socket
		try:
		    print(socket.create_connection(("$3", 13), $4).recv(100).decode()[:2] == "20")
		except OSError:
		    print(False)
	END
}

# On stock Xen, only in test-all.

test_a_sleeper_wakes_by_its_name_and_by_its_port() {
	service_on named network=default
	service_on published network=default 'ports = [ "1313:13" ]'
	wake_start
	same "$(calls client network=default named "$PATIENCE")" True
	is_gone published
	contains "$(cat </dev/tcp/127.0.0.1/1313)" -
	same "$(ask +short published.lab.test)" "$(address_of published)"
	wake_stop
	counted starts 2
}

# Only in test-all.

test_a_sleeper_on_a_network_comes_back_from_each_kind_of_sleep() {
	local action

	chaos net add one 10.7.0.0/24 fd00:7::/64
	service_on web network=one,ip=10.7.0.5 'ports = [ "0.0.0.0:1313:13" ]'
	chaos pool add services/web.cfg 1
	# As a host may have it.
	echo 1 >/proc/sys/net/ipv4/conf/all/rp_filter
	for action in destroy save pause; do
		wake_start --idle 2 --sleep $action
		tells_the_time 10.7.0.5
		eventually counted sleeps 1
		same "$(look_up 10.7.0.1 +short web web AAAA -x 10.7.0.5 | xargs)" "10.7.0.5 web.one.internal."
		contains "$(cat </dev/tcp/198.18.0.1/1313)" -
		eventually counted sleeps 2
		wake_stop
		counted dropped_frames 0
	done
	echo 0 >/proc/sys/net/ipv4/conf/all/rp_filter
}

test_only_those_who_may_reach_a_sleeper_wake_it() {
	chaos net add one 10.7.0.0/24
	service_on web network=one,ip=10.7.0.5
	wake_start
	same "$(calls stranger network=default 10.7.0.5 3)" False
	same "$(calls held network=one,allow=none 10.7.0.5 3)" False
	is_gone web
	same "$(calls neighbour network=one 10.7.0.5 "$PATIENCE")" True
	wake_stop
}

test_a_sleeper_keeps_its_address_and_its_port_from_others() {
	local address

	chaos net add tiny 10.7.0.0/30
	service_on web network=tiny 'ports = [ "1313:13" ]'
	service_on db network=default
	wake_start
	refused 'network "tiny" is full' daytime_on a network=tiny
	refused 'ip 10.7.0.2 is reserved for guest "web"' daytime_on a network=tiny,ip=10.7.0.2
	refused 'port 127.0.0.1:1313/tcp is reserved for guest "web"' \
		daytime_on a network=default 'ports=["0.0.0.0:1313:13"]'
	is_kept TCP-LISTEN:1313
	refused 'has an address reserved for guest "web"' chaos net remove tiny
	contains "$(chaos doctor || true)" "tiny overlaps none of the host's routes"
	address=$(look_up "$(gateway_of default)" +short db)
	wake_stop
	wake_start
	tells_the_time "$address"
	same "$(address_of db)" "$address"
	wake_stop
}

test_a_sleepers_port_outlasts_a_flush_and_a_restart_of_xendevd() {
	service_on web network=default 'ports = [ "1313:13" ]'
	wake_start
	daemon kill xendevd
	nft flush ruleset
	daemon start xendevd
	contains "$(cat </dev/tcp/127.0.0.1/1313)" -
	wake_stop
}

test_what_cannot_be_reserved_is_named() {
	local start=(chaos-wake --zone lab.test --listen 198.18.0.1 --idle 1 services)

	service_on web network=nowhere
	refused 'web: network "nowhere" does not exist' "${start[@]}"
	chaos net add one 10.7.0.0/24
	daytime_on a network=one,ip=10.7.0.5 'ports=["1313:13"]'
	service_on web network=one,ip=10.7.0.5
	refused 'web: ip 10.7.0.5 is in use by guest "a"' "${start[@]}"
	service_on web network=one 'ports = [ "1313:13" ]'
	refused 'web: port 127.0.0.1:1313/tcp is in use by guest "a"' "${start[@]}"
}

test_chaos_wake_that_is_killed_leaves_no_reservation() {
	local call

	chaos net add tiny 10.7.0.0/30
	service_on web network=tiny 'ports = [ "1313:13" ]'
	for call in linkat:when={1,2} symlink socketpair; do
		fails 137 strace -o calls -e "trace=${call%%:*}" -e "inject=$call:signal=KILL" \
			chaos-wake --zone lab.test --listen 198.18.0.1 --idle 1 services
		eventually networks_are_unused
	done
	wake_start
	fails 1 networks_are_unused
	kill -KILL "$wake"
	fails 137 wait "$wake"
	eventually networks_are_unused
	lacks "$(ip route)" 10.7.0.2
	contains "$(look_up 10.7.0.1 web)" "status: NXDOMAIN"
	daytime_on a network=tiny 'ports=["1313:13"]'
	contains "$(cat </dev/tcp/127.0.0.1/1313)" -
}
