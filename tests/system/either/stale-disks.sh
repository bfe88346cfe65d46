# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a guest were restored onto a disk that has moved on since its save, or were
# refused one that has not. These guests never write, so Dom0 does it for them.

# On stock Xen, only in test-all.

# scribble FILE MIB
scribble() {
	echo "$RANDOM" | dd "of=$1" bs=1M "seek=$2" conv=notrunc,fsync status=none
}

# Sets `device` to a block device on ./backing, until the test ends.
attach_backing() {
	device=$(losetup --find --show backing)
	# shellcheck disable=SC2064 # The variable is gone by then.
	trap "losetup --detach $device" EXIT
}

restores() {
	chaos restore "$@" && chaos destroy p
}

test_a_file_that_was_written_since_is_refused() {
	truncate -s 1G disk
	probe p ready --wait disk=disk,raw,xvda,rw
	chaos save -p p saved
	cp disk copy
	chaos destroy p
	restores saved
	scribble disk 700
	refused "disk \"$PWD/disk\" has changed since the save" chaos restore saved
	is_gone p
	restores saved disk=copy,raw,xvda,rw
	restores --force saved
	daemon stop chaosd
	refused "has changed since the save" chaos restore saved
	truncate -s 2G copy
	refused "has another size" chaos restore saved disk=copy,raw,xvda,rw
}

test_a_large_file_is_known_by_its_time() {
	fallocate -l 80M disk
	probe p ready --wait disk=disk,raw,xvda,rw
	chaos save p saved
	restores saved
	scribble disk 41
	refused "since the save" chaos restore saved
}

# Only in test-all.
test_a_block_device_that_a_guest_has_had_since_is_refused() {
	local device

	truncate -s 1G backing
	mkfs.ext2 -q -N 16 -O sparse_super2,^resize_inode backing
	attach_backing
	probe p ready --wait "disk=$device,raw,xvda,rw"
	chaos save p saved
	# Neither of these runs a guest that can write to it.
	head -c -1 saved >short
	refused "cut short" chaos restore short
	probe reader ready "disk=$device,raw,xvda,ro"
	chaos destroy reader
	restores saved
	refused "a guest has run on it since the save" chaos restore saved

	chaos restore --wait --force saved
	chaos save -c p saved
	chaos destroy p
	refused "a guest has run on it since the save" chaos restore saved

	chaos restore --wait --force saved
	chaos save p saved
	scribble "$device" 1
	refused "has changed since the save" chaos restore saved

	chaos restore --wait --force saved
	chaos save p saved
	probe other ready --wait
	chaos block-attach other "$device,raw,xvda,rw"
	chaos destroy other
	refused "a guest has run on it since the save" chaos restore saved
}

# No sample lies at 77 MiB. A write to ./backing is like another host's: this kernel does not count it.
test_any_write_to_a_large_block_device_is_refused() {
	local device

	truncate -s 80M backing
	attach_backing
	probe p ready --wait "disk=$device,raw,xvda,rw"
	chaos save p saved
	echo x | dd of=backing bs=1K seek=$((77 * 1024)) conv=notrunc status=none
	refused "has changed since the save, and" chaos restore saved
}

# The table of one partition, from 1 MiB to the end of 1 GiB.
make_partition() {
	printf '\0\0\0\0\x83\0\0\0\0\x08\0\0\0\xf8\x1f\0' | dd of=backing bs=1 seek=446 conv=notrunc status=none
	printf '\x55\xaa' | dd of=backing bs=1 seek=510 conv=notrunc status=none
}

mib_read() {
	local counts

	read -ra counts <"/sys/block/${device##*/}/stat"
	echo $((counts[2] / 2048))
}

test_a_file_system_is_not_read_whole_but_each_use_shows() {
	local device before other

	truncate -s 1G backing
	make_partition
	mkfs.ext4 -q -N 16 -J size=4 -E offset=1048576 backing 1023M
	attach_backing
	probe p ready --wait "disk=$device,raw,xvda,rw"
	before=$(mib_read)
	chaos save p saved
	chaos restore --wait saved
	(($(mib_read) - before < 32))

	chaos save p saved
	scribble "$device" 777
	refused "this host has written to it" chaos restore saved

	# As by another host.
	chaos restore --wait --force saved
	chaos save p saved
	mkdir mounted
	other=$(losetup --find --show --offset 1M backing)
	mount "$other" mounted
	losetup --detach "$other"
	umount mounted
	refused "has changed since the save, and" chaos restore saved
}

# Only in test-all.
test_a_huge_device_of_unknown_content_takes_a_bounded_read() {
	local device before

	truncate -s 1T backing
	attach_backing
	probe p ready --wait "disk=$device,raw,xvda,rw"
	before=$(mib_read)
	chaos save p saved
	(($(mib_read) - before < 512))
	scribble backing $((1024 * 1024 - 1))
	refused "has changed since the save, and" chaos restore saved
}

test_a_save_that_noted_only_samples_still_opens() {
	local device

	truncate -s 80M backing
	attach_backing
	gunzip <"/share/saved/sampled-disk-$STORE.gz" >saved
	restores saved "disk=$device,raw,xvda,rw"
	rm /var/lib/chaos/disks/*
	scribble "$device" 1
	refused "has changed since the save" chaos restore saved "disk=$device,raw,xvda,rw"
}

test_a_file_of_the_first_release_is_judged_by_its_own_time() {
	truncate -s 1M disk
	probe p ready --wait disk=disk,raw,xvda,rw
	chaos save p saved
	saver forge saved old no-disks >/dev/null
	restores old
	touch -d '1 minute ago' old
	refused "was modified after the save file" chaos restore old
}

test_a_save_follows_the_file_that_the_guest_has() {
	truncate -s 1M disk
	probe p ready --wait disk=disk,raw,xvda,rw
	mv disk moved
	truncate -s 1M disk
	strace -f -y -o calls -e trace=fsync,fdatasync chaos save p saved
	contains "$(<calls)" "<$PWD/moved>"
	chaos restore --wait saved
	same "$(losetup --noheadings --output BACK-FILE)" "$PWD/moved"

	# Only the running guest has its data now.
	rm moved
	truncate -s 1M moved
	refused "has been removed or replaced" chaos save p saved
	has p name p
}
