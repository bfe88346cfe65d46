# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a disk lost data, took a write that it must not, or stayed in use.

# with_disks TYPE COMMAND ARGUMENT...: return once the guest has run the command.
with_disks() {
	chaos create /usr/share/chaos/examples/tinyx-noop.cfg name=g "type=$1" memory=64 \
		"extra+=tinyx.run=\"$2; echo finished; sleep 1000\"" "${@:3}"
	eventually logged g $'\nfinished'
}

checksum() {
	md5sum "$@" | cut -d ' ' -f 1
}

test_data_survives_a_shutdown_and_a_new_start() {
	local mount='mkdir -p /mnt && mount -t ext4 /dev/xvda /mnt' written

	truncate -s 16M disk
	busybox mke2fs -F disk >/dev/null
	# Nothing syncs: a clean shutdown has to.
	with_disks pv "$mount && head -c 3000000 /dev/urandom | tee /mnt/data | md5sum" \
		disk=disk,raw,xvda,rw
	written=$(chaos logs g | grep -oE '^[0-9a-f]{32}')
	chaos shutdown -w g
	same "$(losetup --all)" ""

	with_disks pvh "$mount && md5sum /mnt/data" disk=disk,raw,xvda,rw
	logged g "$written  /mnt/data"
	chaos shutdown -w g
	same "$(losetup --all)" ""
}

test_read_only_disk_cannot_be_written() {
	local before command

	head -c 1M /dev/urandom >disk
	cp disk iso
	before=$(checksum disk)
	command='md5sum /dev/xvda /dev/xvdc; blockdev --setrw /dev/xvda;'
	command+=' dd if=/dev/zero of=/dev/xvda count=8 conv=fsync || echo refused'
	with_disks pv "$command" 'disk=["disk,raw,xvda,ro", "iso,raw,xvdc,cdrom"]'
	logged g "$before  /dev/xvda"
	logged g "$before  /dev/xvdc"
	logged g $'\nrefused'
	chaos shutdown -w g
	same "$(checksum disk)" "$before"
}

# Only in test-all.
test_block_device_is_written_through() {
	local device

	truncate -s 1M disk
	device=$(losetup --find --show disk)
	with_disks pv 'echo from the guest | dd of=/dev/xvdb conv=fsync' "disk=phy:$device,xvdb,w" vcpus=2
	chaos destroy g
	losetup --detach "$device"
	same "$(head -n 1 disk)" "from the guest"
}

has_been_written() {
	! cmp -s -n 4096 disk /dev/zero
}

# Only in test-all.
test_guest_destroyed_in_the_middle_of_writing_frees_its_disk() {
	truncate -s 16M disk
	with_disks pvh '(while :; do dd if=/dev/urandom of=/dev/xvda bs=1M count=8 conv=fsync 2>&-; done &)' \
		disk=disk,raw,xvda,rw
	eventually has_been_written
	chaos destroy g
	chaos create "$NOOP" disk=disk,raw,xvda,rw
}
