# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a guest of xl's could use a disk that one of chaos's writes to.

# On stock Xen, only in test-all.

# held_script: make ./block, which is xl's but waits until xendevd has refused the disk.
held_script() {
	cat >block <<-END
		#!/bin/bash
		while [[ \$1 == add ]] && xenstore-exists "\$XENBUS_PATH/params"; do sleep 0.1; done
		exec /etc/xen/scripts/block "\$@"
	END
	chmod +x block
}

# xl_is_refused TARGET ACCESS
xl_is_refused() {
	: >/var/log/xendevd.log
	fails 3 xl create -q "$NOOP" 'name="theirs"' "disk=['$1,raw,xvda,$2,script=$PWD/block']"
	contains "$(</var/log/xendevd.log)" "is in use by domain $(field ours id)"
}

test_xl_cannot_have_a_file_that_a_guest_writes_to() {
	truncate -s 1M disk
	held_script
	chaos create "$NOOP" name=ours disk=disk,raw,xvda,rw
	xl_is_refused "$PWD/disk" rw
}

# Only in test-all.

test_xl_shares_a_block_device_only_among_readers() {
	local device

	truncate -s 1M disk
	held_script
	device=$(losetup --find --show disk)
	chaos create "$NOOP" name=ours "disk=$device,raw,xvda,rw"
	xl_is_refused "$device" ro
	chaos destroy ours
	chaos create "$NOOP" name=ours "disk=$device,raw,xvda,ro"
	xl_is_refused "$device" rw
	xl create -q "$NOOP" 'name="theirs"' "disk=['$device,raw,xvda,ro']"
	# This plug comes after xendevd has seen the other.
	chaos create "$NOOP" name=third "disk=$device,raw,xvda,ro"
	test -e "/sys/bus/xen-backend/devices/vbd-$(xl domid theirs)-51712/mode"
	xl destroy theirs
	chaos destroy ours third
	losetup --detach "$device"
}

test_disk_that_xl_got_while_xendevd_was_stopped_is_taken_back() {
	local id

	truncate -s 1M disk
	chaos create "$NOOP" name=ours disk=disk,raw,xvda,rw
	daemon stop xendevd
	xl create -q "$NOOP" 'name="theirs"' "disk=['$PWD/disk,raw,xvda,rw']"
	id=$(xl domid theirs)
	test -e "/sys/bus/xen-backend/devices/vbd-$id-51712/mode"
	daemon start xendevd
	eventually test ! -e "/sys/bus/xen-backend/devices/vbd-$id-51712"
	xl destroy theirs
}
