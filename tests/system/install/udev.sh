# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if udev read a guest's disk. LVM and mdadm claim whatever it finds there.

# found_on DEVICE: the type of its content, as udev has it after a first look and a second.
found_on() {
	udevadm settle
	udevadm info --query=property --property=ID_FS_TYPE --value "$1"
	udevadm trigger --settle "$1"
	udevadm info --query=property --property=ID_FS_TYPE --value "$1"
}

test_udev_leaves_the_disks_of_guests_alone() {
	local device

	truncate -s 2M disk
	mke2fs -q disk
	chaos bake "$NOOP" image disk=disk,,xvda
	chaos create "$NOOP" baked=image name=copy
	chaos create "$NOOP" disk=disk,,xvda
	for device in $(losetup --noheadings --output NAME) /dev/dm-*; do
		same "$device: $(found_on "$device")" "$device: "
	done
	chaos destroy noop copy

	device=$(losetup --find --show disk)
	same "$(found_on "$device")" $'ext2\next2'
	losetup --detach "$device"
}
