# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a copy lost a write to its layer on the way, if it waited while its base was
# sent, or if a peer could fill this host.

# On stock Xen, only in test-all.

# shellcheck source=tests/system/peer/shared/two-hosts.sh
. /share/two-hosts.sh
# shellcheck source=tests/system/linux/shared/live-guest.sh
. /share/live-guest.sh

readonly LAYERS=/var/lib/chaos/layers

allow_image() {
	configure "incoming_kernels = [ '$SHELF/$1' ]"
	on_peer configure "incoming_kernels = [ '$SHELF/$1' ]"
}

sent_mib() {
	echo $(($(</sys/class/net/eth1/statistics/tx_bytes) >> 20))
}

# Each round overwrites blocks that have been sent already, and keeps the same in memory.
# shellcheck disable=SC2016 # The guest expands these.
test_copy_that_writes_all_the_while_moves_live_to_a_host_without_its_image() {
	local count

	head -c 1M /dev/urandom >disk
	truncate -s 2M disk
	allow_image live
	bake_live_guest memory=40 disk=disk,raw,xvda,rw
	chaos create --wait copy.cfg
	connect_to_guest
	in_guest 'cat /dev/xvda >/tmp/same
		(n=0; until [ -e /tmp/stop ]; do
			for to in "/dev/xvda oflag=direct" "/tmp/same"; do
				echo $n | dd of=$to seek=$((n % 7 * 400 + n / 7 % 128)) conv=sync,notrunc
			done
			n=$((n + 1))
		done; echo $n >/tmp/count) >/dev/null 2>&1 &'
	chaos migrate --live g peer
	eventually disks_are_gone
	on peer chaos migrate --live g lab
	in_guest 'touch /tmp/stop; wait'
	count=$(in_guest 'cat /tmp/count')
	echo "$count writes" >notes
	((count > 14))
	guest_says 'dd if=/dev/xvda iflag=direct bs=64k status=none | cmp - /tmp/same' ""
	guest_has_lost_nothing
	guest_kernel_is_untroubled
}

# Only in test-all.

# Starts "a", with a base of 8 MiB and a layer that ./wanted mirrors.
start_written_copy() {
	head -c 1M /dev/urandom >data
	cat data data data data data data data data >wanted
	truncate -s 32M wanted
	printf '%s\n' 'type = "pvh"' "kernel = \"$GUESTS/probe\"" 'memory = 2' 'extra = "ready"' >probe.cfg
	allow_image p
	chaos bake probe.cfg p disk=wanted,raw,xvda,rw
	chaos create --wait probe.cfg baked=p name=a
	write_disk a wanted 100 200
}

peer_has_the_disk() {
	same "$(on peer sh -c "md5sum <$(on_peer served_device a)")" "$(md5sum <wanted)"
}

test_base_stays_behind_if_the_destination_has_it() {
	local before

	start_written_copy
	chaos baked export p - | on peer chaos baked import - p
	before=$(sent_mib)
	chaos migrate -s on a peer
	(($(sent_mib) - before < 4))
	peer_has_the_disk
	on peer sh -c 'chaos destroy a && chaos baked remove p'
}

test_only_the_last_writes_are_sent_while_the_guest_waits() {
	start_written_copy
	# The sixth turn answers the first round of memory.
	cat >meddle <<-END
		. /share/checks.sh
		write_disk a wanted 104 4 && write_disk a wanted 20000 4 &&
			cat /sys/class/net/eth1/statistics/tx_bytes >sent
	END
	chaos migrate --live -s "relay 6 0 'bash meddle' on" a peer
	(($(</sys/class/net/eth1/statistics/tx_bytes) - $(<sent) < 1 << 20))
	peer_has_the_disk
}

test_destination_bounds_what_a_peer_stores() {
	start_written_copy
	on peer mount --mkdir=0700 -t tmpfs -o size=20m,mode=700 layers $LAYERS
	trap 'on peer umount --lazy $LAYERS' EXIT
	write_disk a wanted 16384 4096 /dev/zero
	refused "its disks would take more than half of the free space in $LAYERS" chaos migrate a peer
	on_peer eventually disks_are_gone
	on peer mount -o remount,size=8m $LAYERS
	refused "cannot reserve space for its layer in $LAYERS: No space" chaos migrate --live a peer
	on_peer configure 'incoming_maxdisk = 31'
	refused "larger than chaosd.conf's incoming_maxdisk of 31 MiB" chaos migrate a peer
	is a running
	disk_holds a wanted
}
