# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a stalled migration could not be cancelled at either end, if a host's
# shutdown ran or lost a guest that is in doubt, or if a guest waited for work that grows with its
# memory. faults.sh lists relay's turns.

# Only in test-all.

# shellcheck source=tests/system/peer/shared/two-hosts.sh
. /share/two-hosts.sh

readonly DOUBTED=/var/lib/chaos/saved/keeper.in-doubt

test_destroy_cancels_a_migration_at_either_end() {
	local destroy="timeout $PATIENCE chaos destroy keeper"

	keeper dirty
	stays "peer refused it: the guest was destroyed meanwhile" \
		-s "relay 3 500000 'on peer $destroy </dev/null' on" keeper peer
	refused "keeper: the guest was destroyed meanwhile" \
		chaos migrate -s "relay 3 500000 '$destroy' on" keeper peer
	on_peer eventually host_is_clean

	keeper
	refused "destroyed here during the hand-over" \
		chaos migrate -s "relay 6 0 '$destroy; sleep 0.5' on" keeper peer
	on_peer has keeper phase in-doubt
}

test_host_shutdown_keeps_a_guest_in_doubt_without_running_it() {
	trap 'rm -f /etc/chaos/auto/* /var/lib/chaos/saved/*' EXIT
	keeper
	cp keeper.cfg /etc/chaos/auto
	refused "stays paused here" chaos migrate -s "relay 6 0 cut on" keeper peer
	contains "$(fails 1 chaos-guests shutdown 2>&1)" "is kept as $DOUBTED"
	contains "$(fails 1 on peer chaos-guests save 2>&1)" "is kept as $DOUBTED"
	contains "$(fails 1 chaos-guests start 2>&1)" "another host may be running it"
	is keeper absent

	# Either file holds the guest as it was.
	on peer mv $DOUBTED ${DOUBTED%.*}.save
	on peer chaos-guests start
	keeper_answers 1 1
	on peer chaos destroy keeper
	mv $DOUBTED ${DOUBTED%.*}.save
	chaos-guests start
	keeper_connect
	keeper_answers 1 1
}

# Xen cannot save a PV guest that has not run.
test_host_shutdown_keeps_a_pv_arrival_in_doubt() {
	local doubted=/var/lib/chaos/saved/p.in-doubt

	pv_probe p "ready echo" --wait
	refused "is on peer, but may be paused" chaos migrate -s "relay 7 0 cut on" p peer
	is p absent
	on_peer has p phase in-doubt
	on peer daemon stop chaosd
	on peer daemon start chaosd
	contains "$(fails 1 on peer chaos-guests shutdown 2>&1)" "is kept as $doubted"
	on_peer is p absent
	same "$(on peer ls /var/lib/chaos/arrivals)" ""

	on peer mv $doubted ${doubted%.*}.save
	on peer chaos-guests start
	on_peer eventually logged p resumed
	on peer chaos migrate p lab
	eventually logged p resumed
	same "$(ls /var/lib/chaos/arrivals)" ""

	refused "is on peer, but may be paused" chaos migrate -s "relay 7 0 cut on" p peer
	on peer chaos unpause p
	same "$(on peer ls /var/lib/chaos/arrivals)" ""
}

test_guest_starts_there_before_its_memory_is_freed_here() {
	keeper
	chaos migrate -s "relay 7 0 'census domains >domains; ls /sys/class/net >links' on" keeper peer
	same "$(<domains)" 2
	lacks "$(<links)" vif
	host_is_clean
	on peer chaos migrate keeper lab

	# From then on, a kill does not let it run here either.
	fails 137 chaos migrate -s "relay 8 0 kill on" keeper peer
	eventually fails 1 chaos list keeper
	keeper_goes_on
}

# hypercalls_while_suspended MIB: between the request to suspend and the record that commits.
hypercalls_while_suspended() {
	probe "p$1" ready --wait "memory=$1"
	strace -yo calls -e trace=ioctl,writev chaos migrate --live -s on "p$1" peer
	sed -n '/^writev/,$p' calls | sed -n '/xen.noxs/,/iov_base="\\3\\1\\0\\0/{p;/iov_base="\\3\\1/q}' |
		grep -c privcmd
}

test_last_round_does_not_grow_with_memory() {
	local small large

	small=$(hypercalls_while_suspended 2)
	large=$(hypercalls_while_suspended 128)
	echo "hypercalls while suspended: $small for 2 MiB, and $large for 128 MiB" | tee notes
	((small > 0 && large <= small + 6))
	# The destination had caught up before the guest was asked.
	sed -n '/^writev/,$p' calls | sed '/xen.noxs/q' | grep -q 'iov_base="\\10\\1\\0\\0'
}
