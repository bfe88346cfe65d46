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

# meddle COMMANDS: have ./meddle run them in the guest, with their output in ./said.
# Turn 4 of a live migration answers its first round, so the other host has each page as it was before.
meddle() {
	echo "echo '$1; exit' | socat -t $PATIENCE - TCP:$GUEST_ADDRESS:23,shut-none >said" >meddle
}

# Only in test-all.
test_pv_linux_goes_there_and_back() {
	linux_goes_there_and_back pv --live
}

# Only in test-all.
test_pv_linux_runs_on_while_it_is_copied_and_loses_no_write() {
	local sent=/sys/class/net/eth1/statistics/tx_bytes before

	start_live_guest pv
	# shellcheck disable=SC2016
	in_guest 'dd if=/dev/urandom of=/tmp/file bs=64k count=32
		(while :; do echo $((n += 1)) >/tmp/busy; usleep 20000; done) >/dev/null 2>&1 &'
	meddle 'dd if=/dev/urandom of=/tmp/file bs=64k count=32 conv=notrunc status=none; md5sum /tmp/file'
	before=$(<$sent)
	chaos migrate --live -s "relay 4 0 'sh meddle' on" g peer
	guest_says 'md5sum /tmp/file' "$(<said)"
	guest_has_lost_nothing
	guest_kernel_is_untroubled
	echo "sent $((($(<$sent) - before) >> 10)) KiB for 40 MiB" >notes
	(($(<$sent) - before < 60 << 20))
}

# Only in test-all.
test_pv_linux_leaves_no_page_that_it_gave_up() {
	local target=/sys/devices/system/xen_memory/xen_memory0/target_kb

	start_live_guest pv memory=56
	meddle "echo 49152 >$target; sleep 2"
	refused "gave up memory" chaos migrate --live -s "relay 4 0 'sh meddle' on" g peer
	guest_has_lost_nothing
	# As Ganeti does for a host with little room.
	chaos mem-set g 40
	chaos migrate --live g peer
	guest_has_lost_nothing
	(($(on peer /share/tools/pages held "$(on peer chaos domid g)") <= 40 * 256))
}

# Only in test-all.
test_pv_linux_that_is_in_doubt_after_many_rounds_is_saved() {
	local doubted=/var/lib/chaos/saved/g.in-doubt

	start_live_guest pv
	in_guest 'dd if=/dev/urandom of=/tmp/file bs=64k count=96'
	# So much comes twice that the stream is longer than the guest's memory.
	meddle 'dd if=/dev/urandom of=/tmp/file bs=64k count=96 conv=notrunc status=none; md5sum /tmp/file'
	refused "is on peer, but may be paused" \
		chaos migrate --live -s "relay start 0 cut relay 4 0 'sh meddle' on" g peer
	on_peer has g phase in-doubt
	(($(on peer sh -c 'cat /var/lib/chaos/arrivals/* | wc -c') > 44 << 20))
	contains "$(fails 1 on peer chaos-guests shutdown 2>&1)" "is kept as $doubted"
	on peer chaos restore $doubted
	on peer rm $doubted
	guest_says 'md5sum /tmp/file' "$(<said)"
	guest_has_lost_nothing
	guest_kernel_is_untroubled
}

test_pvh_linux_goes_there_and_comes_back_live() {
	linux_goes_there_and_back pvh --live
}
