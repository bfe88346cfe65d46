# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a saved copy came back with any other byte on a disk, whatever has become of
# its image. Dom0 writes to the layers here, in place of the guests.
# On stock Xen, only in test-all.

readonly LAYERS=/var/lib/chaos/layers

# bake_disks: the image "p". The size of its writable disk is no whole number of a layer's blocks.
bake_disks() {
	head -c 300K /dev/urandom >disk
	truncate -s 4100K disk
	head -c 100K /dev/urandom >fixed
	printf '%s\n' 'type = "pvh"' "kernel = \"$GUESTS/probe\"" 'memory = 2' 'extra = "ready"' >probe.cfg
	chaos bake probe.cfg p 'disk=["disk,raw,xvda,rw", "fixed,raw,xvdb,ro"]'
}

# Starts "a", and leaves in ./wanted and ./wanted-fixed what its disks hold.
start_written_copy() {
	bake_disks
	cp disk wanted
	cp fixed wanted-fixed
	chaos create --wait probe.cfg baked=p name=a "$@"
	write_disk a wanted 4 8
	write_disk a wanted 64 128 /dev/zero
	write_disk a wanted 4096 4
}

has_its_disks() {
	disk_holds a wanted
	disk_holds a wanted-fixed "$XVDB"
}

loops_are() {
	local loops=(/sys/block/loop*/loop)

	same ${#loops[@]} "$1"
}

test_saved_copy_has_its_disks_without_its_image() {
	start_written_copy
	chaos save a file
	eventually disks_are_gone
	chaos baked remove p
	chaos restore file
	has_its_disks

	write_disk a wanted 2000 4
	chaos save a file
	chaos restore file
	has_its_disks
	(($(stat -c %s file) < 3 << 20))
	chaos destroy a
	same "$(ls -A $LAYERS)" ""
}

# Only in test-all.

test_restore_takes_the_image_for_a_base_only_if_it_is_the_same() {
	start_written_copy 'disk=["disk,raw,xvda,rw,iops=100000"]'
	chaos save a file
	chaos restore file
	has_its_disks
	same "$(losetup --list --noheadings --output BACK-FILE | grep -c "^$SHELF/p/")" 2
	chaos destroy a

	chaos baked remove p
	bake_disks
	chaos restore file
	has_its_disks
	# Each has only the two of its pool.
	eventually loops_are 4
}

test_copy_whose_base_was_replaced_under_it_is_saved_whole() {
	start_written_copy
	head -c 4100K /dev/urandom >other
	mv other "$SHELF/p/xvda.img"
	rm "$SHELF/p/xvdb.img"
	chaos save -c a file
	cp wanted saved
	write_disk a wanted 0 4
	has_its_disks
	chaos destroy a
	daemon stop chaosd
	chaos restore file
	mv saved wanted
	has_its_disks
}

test_no_other_disk_takes_the_place_of_a_saved_one() {
	start_written_copy
	chaos save a file
	refused 'its disk xvda comes with it' \
		chaos restore file "disk=['disk,raw,xvda,rw', '$SHELF/p/xvdb.img,raw,xvdb,ro']"
	head -c 200K file >short
	refused "is cut short" chaos restore short
	eventually disks_are_gone
	chaos restore file "disk=['$SHELF/p/xvda.img,raw,xvda,ro', '$SHELF/p/xvdb.img,raw,xvdb,ro']"
	has_its_disks
}

test_restore_grows_a_layer_and_is_refused_if_that_does_not_fit() {
	printf '%s\n' 'type = "pvh"' "kernel = \"$GUESTS/probe\"" 'memory = 2' 'extra = "ready"' >probe.cfg
	truncate -s 64M disk wanted
	chaos bake probe.cfg p disk=disk,raw,xvda,rw
	chaos create --wait probe.cfg baked=p name=a
	head -c 1M /dev/urandom >data
	write_disk a wanted 1024 20480 /dev/zero
	write_disk a wanted 60000 1024 data
	chaos save a file
	eventually disks_are_gone

	mount --mkdir=0700 -t tmpfs -o size=21m,mode=700 layers $LAYERS
	trap 'umount --lazy $LAYERS' EXIT
	refused "cannot store disk xvda in $LAYERS: No space left on device" chaos restore file
	eventually disks_are_gone
	mount -o remount,size=64m $LAYERS
	chaos restore file
	disk_holds a wanted
}

test_host_shutdown_saves_a_copy_with_its_disks() {
	trap 'rm -rf /var/lib/chaos/saved' EXIT
	start_written_copy
	chaos-guests save
	is_gone a
	chaos-guests start
	has_its_disks
}
