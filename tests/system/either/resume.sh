# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a unikernel lost its memory, its connections or the time over a save,
# or if two copies of one guest drew the same random numbers.

readonly ARP_ACCEPT=/proc/sys/net/ipv4/conf/xenbr0/arp_accept

# On stock Xen, only in test-all.
test_keeper_goes_on_after_each_restore() {
	keeper dirty
	keeper_answers 1 0
	chaos save keeper saved
	# Longer than keeper_answers lets the clock be wrong by.
	sleep 4
	chaos restore --wait saved
	keeper_answers 2 1

	# A line that is sent while the guest is away is answered when it is back.
	chaos save keeper saved
	echo >&"$KEEPER_FD"
	chaos restore saved
	keeper_answers 3 2
	keeper_answers 4 2
}

# On stock Xen, only in test-all.
test_checkpoint_goes_on_and_its_copies_differ() {
	local numbers=()

	keeper
	keeper_answers 1 0
	chaos save -c keeper saved
	keeper_answers 2 0
	numbers+=("$KEEPER_RANDOM")
	# The same request again is a new one.
	chaos save -c keeper again
	keeper_answers 3 0

	for _ in 1 2; do
		keeper_hang_up
		chaos destroy keeper
		chaos restore --wait saved
		keeper_connect
		keeper_answers 2 1
		numbers+=("$KEEPER_RANDOM")
	done
	same "$(printf '%s\n' "${numbers[@]}" | sort -u | wc -l)" 3
}

neighbour_is() {
	contains "$(ip neighbour show "$1")" "$2"
}

# On stock Xen, only in test-all.
test_daytime_announces_itself_after_a_restore() {
	local mac=00:16:3e:00:00:02

	chaos create --wait "$DAYTIME" "vif=['mac=$mac']"
	chaos save daytime saved
	# With this, Dom0 learns of an address that it never asked for.
	echo 1 >$ARP_ACCEPT
	trap 'echo 0 >$ARP_ACCEPT' EXIT
	ip neighbour flush dev xenbr0
	chaos restore --wait saved
	eventually neighbour_is 198.18.0.2 $mac
	tells_the_time 198.18.0.2
}

test_noop_and_a_pv_guest_obey_after_a_restore() {
	local name

	chaos create --wait "$NOOP"
	pv_probe pv ready --wait
	for name in noop pv; do
		chaos save -c $name saved
		chaos save $name saved
		chaos restore --wait saved
	done
	eventually logged pv resumed
	# A PV guest has to publish its frames anew in each domain.
	chaos save pv saved
	chaos restore --wait saved
	timeout "$PATIENCE" chaos shutdown -w noop
	timeout "$PATIENCE" chaos shutdown -w pv
}
