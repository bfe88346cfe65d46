# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if Linux could take more than its memory, or its devices took most of that.

# On stock Xen, only in test-all.

# shellcheck source=tests/system/linux/shared/live-guest.sh
. /share/live-guest.sh

readonly BALLOON=/sys/devices/system/xen_memory/xen_memory0

# The driver counts each time that Xen turns it down.
balloon_has_stopped() {
	in_guest "[ \$(cat $BALLOON/retry_count) -gt 1 ] || cmp -s $BALLOON/target_kb $BALLOON/info/current_kb"
}

cannot_balloon_past() {
	in_guest "echo 49152 >$BALLOON/target_kb"
	eventually balloon_has_stopped
	(($(pages held "$(field g id)") <= ($1 + 1) * 256))
}

# Only in test-all.
test_guest_cannot_balloon_past_its_memory() {
	start_live_guest pv memory=40 maxmem=48
	cannot_balloon_past 40
	chaos save g saved
	chaos restore --wait saved
	cannot_balloon_past 40
	guest_has_lost_nothing
}

# The back ends offer a queue for each of Dom0's CPUs. This stands in for a Dom0 with eight.
offer_eight_queues() {
	local parameter before undo=

	for parameter in /sys/module/{noxs,xen}_{net,blk}back/parameters/max_queue[s]; do
		before=$(<"$parameter")
		undo+="echo $before >$parameter; "
		echo 8 >"$parameter"
	done
	# shellcheck disable=SC2064 # The variable is gone by then.
	trap "chaos destroy g; $undo" EXIT
}

# has_queues COUNT INTERFACE DISK
has_queues() {
	guest_says "ls /sys/class/net/$2/queues | grep -c tx; ls /sys/block/$3/mq | wc -l" "$1"$'\n'"$1"
}

test_small_guest_gets_one_queue_for_each_device() {
	offer_eight_queues
	truncate -s 1M first second
	start_live_guest pvh memory=56 vcpus=4 disk=first,raw,xvda,rw
	has_queues 1 eth0 xvda
	chaos save g saved
	chaos restore --wait saved
	chaos network-attach g bridge=xenbr0
	chaos block-attach g second,raw,xvdb,rw
	eventually has_queues 1 eth1 xvdb
	has_queues 1 eth0 xvda
	guest_kernel_is_untroubled
}

# Only in test-all.
test_large_guest_has_grants_for_all_its_queues() {
	local vifs

	offer_eight_queues
	printf -v vifs '"",%.0s' {1..8}
	start_live_guest pvh memory=2048 vcpus=8 "vif=[$vifs]"
	eventually guest_says 'ls -d /sys/class/net/eth*/queues/tx-* | wc -l' 64
	guest_says 'dmesg | grep -i "grant refs" || true' ""
}

# netback would allow each queue the whole rate.
# Only in test-all.
test_vif_with_a_rate_has_one_queue() {
	local size=(memory=512 vcpus=2)

	offer_eight_queues
	chaos pool add /usr/share/chaos/examples/tinyx-noop.cfg 1 type=pvh "${size[@]}" 'vif=["", ""]'
	start_live_guest pvh "${size[@]}" 'vif=["rate=100Mb/s", ""]'
	has g shell image
	guest_says 'cd /sys/class/net; echo eth*/queues/tx-*' \
		"eth0/queues/tx-0 eth1/queues/tx-0 eth1/queues/tx-1"
}


