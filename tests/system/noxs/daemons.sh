# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if stopping or killing any of our processes harmed a guest or left debris.

test_create_without_chaosd_and_adoption() {
	daemon stop chaosd
	refused "chaosd is not running" chaos pool list
	chaos create --wait "$DAYTIME"
	tells_the_time 198.18.0.2
	probe ended poweroff
	probe later "lines=3000 poweroff" -p
	eventually has ended state shutdown

	daemon start chaosd
	eventually is_gone ended
	chaos unpause later
	eventually is_gone later
	same "$(chaos logs later | grep -c '^line ')" 3000
	tells_the_time 198.18.0.2
}

test_ended_guest_gives_up_its_name_without_chaosd() {
	daemon stop chaosd
	probe p poweroff
	eventually has p state shutdown
	probe p ready --wait
	chaos shutdown -w p
	host_is_clean
}

test_restart_keeps_guests_and_pools() {
	local how

	chaos pool add "$DAYTIME" 2
	chaos create --wait "$DAYTIME"
	for how in stop kill; do
		daemon $how chaosd xendevd
		# After a kill, this is the next command, which clears the dead pool away.
		chaos list
		eventually domains_are 2
		tells_the_time 198.18.0.2
		daemon start xendevd chaosd
		eventually domains_are 4
	done
	chaos create --wait "$DAYTIME" name=second extra=ip=198.18.0.3/16
	has second shell image
}

domains_are() {
	same "$(census domains)" "$1"
}

test_second_daemon_is_refused() {
	refused "another chaosd is running" chaosd
	refused "another xendevd is running" xendevd
	chaos pool list
}

# Only in test-all.
test_stalled_clients_hold_up_nobody() {
	local clients=()

	for _ in {1..8}; do
		socat -u UNIX-CONNECT:/run/chaos/chaosd.sock,type=5 /dev/null &
		clients+=($!)
	done
	chaos create --wait "$NOOP"
	# chaosd hangs up on them.
	wait "${clients[@]}"
}

has_pending_vif() {
	compgen -G '/sys/class/net/vif*'
}

test_xendevd_finds_a_request_whose_uevent_it_missed() {
	local create

	kill -STOP "$(</run/xendevd.pid)"
	chaos create --wait "$DAYTIME" &
	create=$!
	eventually has_pending_vif
	daemon kill xendevd
	daemon start xendevd
	wait $create
	tells_the_time 198.18.0.2
}

# Only in test-all.
test_modules_unload_only_when_unused() {
	chaos create --wait "$DAYTIME"
	daemon stop chaosd
	refused "in use" rmmod noxs_netback
	chaos destroy daytime
	chaos create "$NOOP"
	rmmod noxs_netback noxs_blkback
	refused "in use" rmmod noxs
	chaos destroy noop
	rmmod noxs
	[[ ! -e /sys/bus/noxs ]]
	refused "modprobe noxs" chaos create "$NOOP"

	# The vif back end comes back by itself.
	modprobe noxs
	chaos create --wait "$DAYTIME"
	tells_the_time 198.18.0.2
}
