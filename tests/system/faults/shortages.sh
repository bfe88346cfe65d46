# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if lost uevents or a full /run left a guest half made, or kept one from ending.

# Only in test-all.

# shellcheck source=tests/system/guard.sh
. /share/guard.sh

has_backends() {
	local backends=(/sys/bus/{noxs,xen-backend}/devices/v??-*)

	((${#backends[@]} >= $1))
}

test_lost_uevents() {
	local xendevd vif disk

	xendevd=$(</run/xendevd.pid)
	truncate -s 1M disk
	guard
	shrink-buffers "$xendevd"
	kill -STOP "$xendevd"
	for _ in {1..20}; do
		echo change >/sys/class/net/lo/uevent
	done
	chaos create --wait "${SUBJECT[@]}" &
	vif=$!
	chaos create --wait "$NOOP" disk=vdev=xvda,target=disk &
	disk=$!
	eventually has_backends 3
	nap 300
	kill -CONT "$xendevd"
	wait $vif
	wait $disk
	grep -q "uevents were lost" /var/log/xendevd.log
	tells_the_time "$SUBJECT_ADDRESS"
	chaos destroy subject noop
	unharmed
	daemon restart xendevd
}

# with_run_full MOUNT-OPTION COMMAND...
with_run_full() {
	local status

	mount -o "remount,$1" /run
	(
		set -e
		"${@:2}"
	) &
	wait $! && status=0 || status=$?
	mount -o remount,size=50%,nr_inodes=100000 /run
	return "$status"
}

nothing_starts_and_all_ends() {
	refused "No space left" chaos create "$NOOP" name=new
	refused "No space left" chaos restore saved
	contains "$(chaos list)" subject
	tells_the_time "$SUBJECT_ADDRESS"
	chaos destroy subject
}

test_a_full_run() {
	local size free

	guard
	chaos create --wait "$NOOP"
	chaos save noop saved

	chaos create --wait "${SUBJECT[@]}"
	read -r size free < <(stat -fc '%b %f' /run)
	with_run_full "nr_blocks=$((size - free))" nothing_starts_and_all_ends

	chaos create --wait "${SUBJECT[@]}"
	read -r size free < <(stat -fc '%c %d' /run)
	with_run_full "nr_inodes=$((size - free))" nothing_starts_and_all_ends

	chaos restore saved
	chaos destroy noop
	unharmed
}
