# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if Linux lost its memory, its connections or a write to a shared disk.

# On stock Xen, only in test-all.

# shellcheck source=tests/system/peer/shared/two-hosts.sh
. /share/two-hosts.sh
# shellcheck source=tests/system/linux/shared/live-guest.sh
. /share/live-guest.sh

# leaves_its_mark OLD NEW: the guest is well, and finds on its disk what it wrote elsewhere.
leaves_its_mark() {
	guest_has_lost_nothing
	guest_has_the_time
	guest_says "dd if=/dev/xvda count=1 iflag=direct status=none | head -n 1 | tr -d '\\0'" "$1"
	in_guest "echo $2 | dd of=/dev/xvda conv=sync oflag=direct status=none"
}

# linux_goes_there_and_back TYPE [OPTION-FOR-THE-WAY-BACK]
linux_goes_there_and_back() {
	echo new >/share/disk
	truncate -s 1M /share/disk
	start_live_guest "$1" disk=/share/disk,raw,xvda,rw
	leaves_its_mark new home
	chaos migrate -s "relay 7 0 'census domains >domains' on" g peer
	# Its disk has drained without a wait for its memory to be freed.
	same "$(<domains)" 2
	is g absent
	leaves_its_mark home away
	on peer chaos migrate "${@:2}" g lab
	leaves_its_mark away back
	guest_kernel_is_untroubled
}

# Only in test-all.
test_pv_linux_goes_there_and_back() {
	linux_goes_there_and_back pv
	refused "only a PVH guest can migrate live" chaos migrate --live g peer
	guest_has_lost_nothing
}

test_pvh_linux_goes_there_and_comes_back_live() {
	linux_goes_there_and_back pvh --live
}
