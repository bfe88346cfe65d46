# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# shellcheck disable=SC2016 # The guest expands these.
# It would be wrong if a child's disk were not of the same moment as its memory.

# Only in test-all.

# shellcheck source=tests/system/linux/shared/live-guest.sh
. /share/live-guest.sh

# The guest writes all the while, and keeps the same in its memory.
start_writing() {
	connect_to_guest
	in_guest 'cat /dev/xvda >/tmp/same
		(n=0; until [ -e /tmp/stop ]; do
			head -c 512 /dev/urandom >/tmp/next
			for to in "/dev/xvda oflag=direct" "/tmp/same"; do
				dd if=/tmp/next of=$to seek=$((n % 7 * 400 + n / 7 % 128)) conv=notrunc
			done
			n=$((n + 1))
			echo $n >/tmp/count
		done; touch /tmp/stopped) >/dev/null 2>&1 &'
	eventually in_guest '[ "$(cat /tmp/count)" -gt 3 ]'
}

# disk_is_as_in_memory ADDRESS
disk_is_as_in_memory() {
	GUEST_ADDRESS=$1 eventually connect_to_guest
	in_guest 'touch /tmp/stop'
	eventually in_guest '[ -e /tmp/stopped ]'
	guest_says 'dd if=/dev/xvda iflag=direct bs=64k status=none | cmp - /tmp/same' ""
	guest_kernel_is_untroubled
}

test_guests_that_write_all_the_while_fork_and_a_child_reboots() {
	local sum

	head -c 2M /dev/urandom >disk
	start_live_guest pvh disk=disk,raw,xvda,rw
	start_writing
	chaos fork --wait g child extra=ip=198.18.2.1/16
	chaos fork --wait child grandchild extra=ip=198.18.2.2/16
	disk_is_as_in_memory "$GUEST_ADDRESS"
	sum=$(in_guest 'md5sum </tmp/same')
	disk_is_as_in_memory 198.18.2.1
	disk_is_as_in_memory 198.18.2.2
	same "$(md5sum <disk)" "$sum"

	sum=$(in_guest 'md5sum </tmp/same')
	reboot_guest grandchild
	GUEST_ADDRESS=198.18.2.2 eventually connect_to_guest
	guest_says 'md5sum </dev/xvda' "$sum"
}
