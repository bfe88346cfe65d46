# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if two guests could write to one disk, or a loop device outlived its guest.
# These guests never read their disks. The Linux suites show that the data gets through.

# On stock Xen, only in test-all.

# with_disk NAME TARGET ACCESS [ARGUMENT...]
with_disk() {
	chaos create "$NOOP" "name=$1" "disk=vdev=xvda,access=$3,target=$2" "${@:4}"
}

loops_are() {
	same "$(LANG=C.UTF-8 losetup --noheadings --output RO,BACK-FILE | tr -s " " | sed "s,^ ,," | sort)" "$1"
}

# has_one_writer_or_many_readers TARGET [ANOTHER-NAME-FOR-IT]
has_one_writer_or_many_readers() {
	with_disk a "$1" rw
	refused "in use" with_disk b "${2:-$1}" rw
	refused "in use" with_disk b "${2:-$1}" ro
	chaos destroy a

	with_disk a "$1" ro
	with_disk b "${2:-$1}" ro
	refused "in use" with_disk c "$1" rw
	chaos destroy a
	refused "in use" with_disk c "$1" rw
	chaos destroy b
	with_disk c "$1" rw
	chaos destroy c
}

test_file_has_one_writer_or_many_readers() {
	truncate -s 1M disk
	ln disk link
	has_one_writer_or_many_readers disk link
	eventually loops_are ""
}

# Only in test-all.
test_block_device_has_one_writer_or_many_readers() {
	local device

	truncate -s 1M disk
	device=$(losetup --find --show disk)
	has_one_writer_or_many_readers "$device"
	# losetup takes no lock, any more than xl does.
	refused "in use for writing" with_disk a disk ro
	losetup --detach "$device"

	device=$(losetup --find --show --read-only disk)
	refused "it is read-only" with_disk a "$device" rw
	losetup --detach "$device"
}

test_loop_devices_go_with_their_guest() {
	truncate -s 1M one "twö, 'too'"
	chaos pool add "$NOOP" 1
	chaos create --wait "$NOOP" \
		"disk=[\"one,raw,xvda,rw\", \"vdev=xvdb,access=ro,target=twö, 'too'\"]"
	has noop shell image
	loops_are "0 $PWD/one"$'\n'"1 $PWD/twö, 'too'"
	[[ $STORE != noxs ]] || same "$(device-page read "$(field noop id)")" "6 1:0 3:51712 3:51728"

	daemon kill xendevd chaosd
	chaos shutdown -w noop
	eventually loops_are ""
}

test_restarted_guest_gets_its_disk_back() {
	truncate -s 1M disk
	probe p "sleep=300 reboot" disk=disk,raw,xvda,rw
	eventually booted_three_times p
}

# Only in test-all.
test_mounted_and_overlapping_devices_are_refused() {
	local device entry='\0\0\0\0\x83\0\0\0'

	# Two partitions of 1 MiB.
	truncate -s 446 disk
	printf '%b' "$entry\0\x08\0\0\0\x08\0\0" "$entry\0\x10\0\0\0\x08\0\0" >>disk
	truncate -s 510 disk
	printf '\x55\xaa' >>disk
	truncate -s 3M disk
	device=$(losetup --find --show --partscan disk)
	with_disk a "${device}p1" rw
	refused "in use" with_disk b "$device" ro

	busybox mke2fs "${device}p2"
	mount -t ext4 "${device}p2" /mnt
	refused "or it is mounted" with_disk b "${device}p2" ro
	umount /mnt
	with_disk b "${device}p2" rw
	losetup --detach "$device"
}

# Only in test-all.
test_killed_xendevd_finishes_a_disk() {
	local tracer create

	truncate -s 1M disk
	trace_xendevd -e trace=flock -e inject=flock:signal=KILL
	with_disk a disk rw &
	create=$!
	wait "$tracer" || true
	daemon start xendevd
	wait $create
	loops_are "0 $PWD/disk"
}

test_stuck_disk_holds_up_no_vif() {
	local tracer create

	truncate -s 1M disk
	trace_xendevd -e trace=flock -e inject=flock:delay_enter=1000s
	with_disk a disk rw &
	create=$!
	eventually grep -q flock calls
	chaos create "$DAYTIME"
	lacks "$(<calls)" " = "
	kill "$tracer"
	# It may have run out of time.
	wait $create || true
}

test_a_block_device_cannot_be_mounted_while_a_guest_has_it() {
	local device

	truncate -s 2M disk
	busybox mke2fs -F disk >/dev/null
	device=$(losetup --find --show disk)
	# shellcheck disable=SC2064 # The variable is gone by then.
	trap "umount /mnt || true; losetup --detach $device" EXIT
	with_disk a "$device" rw
	daemon kill xendevd
	fails 32 mount -t ext4 "$device" /mnt
	daemon start xendevd
	chaos destroy a

	with_disk a "$device" ro
	with_disk b "$device" ro
	chaos destroy b
	fails 32 mount -t ext4 "$device" /mnt
	chaos destroy a
	eventually mount -t ext4 "$device" /mnt
}

has_disk_request() {
	[[ -e /sys/bus/noxs/devices/vbd-$1-51712 || -e /sys/bus/xen-backend/devices/vbd-$1-51712 ]]
}

# Only in test-all.
test_a_plug_that_stalled_does_not_answer_a_later_request() {
	local tracer attach id

	truncate -s 1M old new
	probe p ready --wait
	id=$(field p id)
	trace_xendevd -e trace=flock -e inject=flock:delay_enter=1000s
	refused "did not answer" chaos block-attach p old,raw,xvda,rw
	chaos block-attach p new,raw,xvda,rw &
	attach=$!
	eventually has_disk_request "$id"
	kill "$tracer"
	wait $attach
	eventually loops_are "0 $PWD/new"
}
