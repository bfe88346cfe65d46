# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if sleep cut the power of a guest that can write to a disk.

# shellcheck source=tests/system/waking.sh
. /share/waking.sh

test_a_guest_with_a_writable_disk_is_shut_down() {
	local watcher

	truncate -s 1M disk shared
	service writer 198.18.1.1 daytime "disk = '$PWD/disk,raw,xvda,rw'"
	service reader 198.18.1.2 daytime "disk = '$PWD/shared,raw,xvda,ro'"
	chaos events >seen &
	watcher=$!
	wake_start --idle 1
	tells_the_time 198.18.1.1
	tells_the_time 198.18.1.2
	eventually counted sleeps 2
	kill $watcher
	same "$(awk '$2 == "powered-off" { print $4 }' seen)" writer
	is_gone writer
	is_gone reader
	tells_the_time 198.18.1.1
	wake_stop
}

test_a_guest_that_would_lose_its_writes_is_paused() {
	truncate -s 1M disk base
	chaos bake "$DAYTIME" image disk=base,raw,xvda,rw
	service copy 198.18.1.1 daytime "baked = 'image'"
	service deaf 198.18.1.2 daytime "disk = '$PWD/disk,raw,xvda,rw'" "kernel = '$GUESTS/probe'" \
		"memory = 2" "extra = 'deaf ready'"
	wake_start --idle 1 --boot 2
	tells_the_time 198.18.1.1
	answers_with NOERROR deaf.lab.test
	eventually has copy state paused
	eventually has deaf state paused
	wake_stop "deaf: did not shut down within 2 s, so it is paused"
}
