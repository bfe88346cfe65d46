# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# shellcheck disable=SC2016 # The guest's shell expands its own variables.
# It would be wrong if a guest could use a disk faster than its limits. A slow host only makes the
# work take longer, so these tests check no more than the least time.

# shellcheck source=tests/system/linux/shared/live-guest.sh
. /share/live-guest.sh

# takes_at_least SECONDS COMMAND: in the guest, by Dom0's clock.
takes_at_least() {
	local start=${EPOCHREALTIME/./} took

	in_guest "$2" >/dev/null
	took=$((${EPOCHREALTIME/./} - start))
	((took >= $1 * 1000000)) || fail "only $took us: $2"
}

# Four seconds' worth of each limit, of which the burst and the last request are free.
reads_slowly() {
	takes_at_least 3 "dd if=/dev/$1 of=/dev/null bs=4k count=20 iflag=direct"
}

writes_slowly() {
	takes_at_least 3 "dd if=/dev/urandom of=/dev/$1 bs=16k count=16 oflag=direct"
}

# On stock Xen, only in test-all.
test_limits_hold_and_keep_the_data() {
	truncate -s 1M one two
	start_live_guest pvh "disk=['one,,xvda,iops=5', 'two,,xvdb,bps=64K']"
	reads_slowly xvda
	writes_slowly xvdb
	guest_says 'dd if=/dev/xvdb bs=16k count=1 iflag=direct 2>/dev/null | md5sum' "$(head -c 16k two | md5sum)"
	guest_kernel_is_untroubled
}

# Only in test-all.

test_limits_outlast_a_restore_and_xendevd() {
	local device

	truncate -s 1M one two
	device=$(losetup --find --show two)
	# shellcheck disable=SC2064 # The variable is gone by then.
	trap "losetup --detach $device" EXIT
	start_live_guest pvh "disk=$device,,xvda,ro,iops=5"
	chaos block-attach g one,,xvdb,bps=64K
	eventually in_guest 'test -e /dev/xvdb'
	daemon kill xendevd
	reads_slowly xvda
	daemon start xendevd

	# The save finds writes that wait.
	in_guest 'head -c 256k /dev/urandom >/dev/xvdb & sleep 1'
	chaos save g saved
	chaos restore saved
	reads_slowly xvda
	writes_slowly xvdb
}

# They would take over half an hour.
test_requests_that_wait_do_not_keep_a_guest() {
	truncate -s 16M disk
	start_live_guest pvh disk=disk,,xvda,bps=4K
	in_guest 'dd if=/dev/zero of=/dev/xvda bs=8M count=1 oflag=direct & true'
	eventually grep -q '[1-9][0-9]$' /sys/block/dm-*/inflight
	chaos destroy g
	same "$(losetup --all)" ""
}
