# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a fault lost a guest, let it run twice, or left it frozen without a word.
#
# relay's turns: 1 offer, 2 accepted, 3 memory, 4 loaded, 5 commit, 6 committed, 7 start, 8 started.

# shellcheck source=tests/system/peer/shared/two-hosts.sh
. /share/two-hosts.sh

readonly BEFORE_THE_HAND_OVER=("1 0" "2 0" "3 0" "3 500000" "4 0")

peer_has_none() {
	on_peer eventually is keeper absent
}

# Only in test-all.
test_cut_link_leaves_the_guest_running() {
	local point

	keeper dirty
	for point in "${BEFORE_THE_HAND_OVER[@]}"; do
		stays "keeper: the link to peer was cut" -s "relay $point cut on" keeper peer
	done
	stays "the link to peer was cut" --live -s "relay 3 500000 cut on" keeper peer
	stays "the link to peer was cut" --live -s "relay 4 0 cut on" keeper peer
	on_peer eventually host_is_clean
	chaos migrate --live keeper peer
	keeper_goes_on
}

test_cut_before_the_commit_arrives_leaves_the_guest_paused_here() {
	keeper
	refused 'stays paused here. If "chaos list" on peer shows it' chaos migrate -s "relay 5 0 cut on" keeper peer
	daemon kill chaosd
	daemon start chaosd
	is keeper paused
	has keeper phase in-doubt
	refused "held after a migration" chaos migrate keeper peer
	peer_has_none
	chaos unpause keeper
	keeper_goes_on
}

# Only in test-all.
test_cut_after_the_commit_arrives_leaves_it_paused_on_both() {
	keeper
	refused "stays paused here" chaos migrate -s "relay 6 0 cut on" keeper peer
	is keeper paused
	on_peer is keeper paused
	on_peer has keeper phase in-doubt
	chaos destroy keeper
	on peer chaos unpause keeper
	keeper_goes_on
}

# Only in test-all.
test_cut_after_the_hand_over_leaves_it_there() {
	keeper
	refused "is on peer, but may be paused" chaos migrate -s "relay 7 0 cut on" keeper peer
	is keeper absent
	on_peer is keeper paused
	on peer chaos unpause keeper
	keeper_goes_on
	on peer chaos migrate keeper lab
	refused "is on peer, but may be paused" chaos migrate -s "relay 8 0 cut on" keeper peer
	is keeper absent
	keeper_goes_on
}

# Only in test-all.
test_interrupt_stops_it_until_the_hand_over() {
	local point

	keeper
	for point in "${BEFORE_THE_HAND_OVER[@]}"; do
		stays "keeper: interrupted" -s "relay $point interrupt on" keeper peer
	done
	chaos migrate -s "relay 5 0 interrupt on" keeper peer
	keeper_goes_on
}

# Only in test-all.
test_killed_sender_loses_nothing() {
	keeper
	fails 137 chaos migrate -s "relay 3 500000 kill on" keeper peer
	keeper_goes_on
	fails 137 chaos migrate -s "relay 6 0 kill on" keeper peer
	is keeper paused
	on_peer is keeper paused
	on peer chaos destroy keeper
	chaos unpause keeper
	keeper_goes_on
}

# Only in test-all.
test_receiver_that_dies_or_stops_leaves_the_guest_running() {
	keeper
	stays "was cut" -s "relay 3 500000 'on peer daemon kill chaosd </dev/null' on" keeper peer
	stays "peer refused it: chaosd is not running" -s on keeper peer
	stays "nothing listens on its port 8002" keeper peer
	on peer daemon start chaosd
	stays "peer refused it: chaosd is stopping" \
		-s "relay 3 500000 'on peer daemon stop chaosd </dev/null' on" keeper peer
}

# Only in test-all.
test_damage_on_the_way_is_noticed() {
	keeper
	stays "peer refused it: the link to the sender is corrupted" \
		-s "relay 3 500000 flip on" keeper peer
	stays "does a login script print there?" -s "relay 2 0 flip on" keeper peer
}

# Only in test-all.
# The peer's xendevd holds its answer back, so that the link dies in mid-migration.
test_link_that_goes_silent_times_out() {
	local migration

	configure "migration_timeout = 3"
	on_peer configure "migration_timeout = 3"
	keeper
	on_peer signal_daemon STOP xendevd
	refused "the link to peer was cut" chaos migrate keeper peer &
	migration=$!
	on_peer eventually test -e /run/chaos/names/keeper
	ip link set eth2 down
	on_peer signal_daemon CONT xendevd
	wait $migration
	keeper_goes_on
	peer_has_none
	refused "cannot connect to peer: port 8002" chaos migrate keeper peer
}

# Only in test-all.
test_guest_that_will_not_suspend_stays() {
	probe deaf "nosuspend ready" --wait
	refused "deaf: the guest cannot suspend" chaos migrate deaf peer
	probe stubborn "stubborn ready" --wait
	refused "did not suspend within 0.5 s" chaos migrate --timeout 0.5 stubborn peer
	refused "did not suspend within 0.5 s" chaos migrate --live --timeout 0.5 stubborn peer
	is stubborn running
	on_peer eventually host_is_clean
}

# Only in test-all.
# The peer's own lock stands in for the source's, as NFS would show it there.
test_disk_that_is_locked_across_hosts_is_plugged_in_last() {
	local holder

	truncate -s 1M /share/disk
	keeper "" disk=/share/disk,raw,xvda,rw
	on_peer configure 'incoming_disks = [ "/share" ]'
	on peer flock -s /share/disk sh -c 'until [ -e /tmp/let-go ]; do sleep 0.2; done' &
	holder=$!
	on_peer eventually is_locked /share/disk
	chaos migrate -p keeper peer
	on_peer refused "in use" chaos unpause keeper
	on peer touch /tmp/let-go
	wait $holder
	on peer chaos unpause keeper
	keeper_goes_on
	same "$(on peer sh -c 'cat /sys/block/loop*/loop/backing_file')" /share/disk
}

# Only in test-all.
test_slow_transfer_shows_progress_on_a_terminal() {
	keeper
	echo "chaos migrate -s \"relay 3 500000 'sleep 1' on\" keeper peer" >slow
	contains "$(socat -u 'EXEC:sh slow,pty,stderr' -)" "migrating: "
	is keeper absent
}
