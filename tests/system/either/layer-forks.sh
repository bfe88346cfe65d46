# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a parent and its child saw each other's writes to a disk, if a child lost its
# own, or if forks piled up devices or space. Dom0 writes to the disks here, in place of the guests.
# On stock Xen, only in test-all.

readonly LAYERS=/var/lib/chaos/layers

# Each guest's xvda is mirrored in a file that has its name.
make_disks() {
	head -c 300K /dev/urandom >disk
	truncate -s "${1:-4100K}" disk
	cp disk a
	head -c 100K /dev/urandom >fixed
}

start_copy() {
	make_disks "$@"
	printf '%s\n' 'type = "pvh"' "kernel = \"$GUESTS/probe\"" 'memory = 2' 'extra = "ready"' >probe.cfg
	chaos bake probe.cfg p 'disk=["disk,raw,xvda,rw", "fixed,raw,xvdb,ro"]'
	chaos create --wait probe.cfg baked=p name=a
}

# fork_from PARENT CHILD...
fork_from() {
	local child

	chaos fork --wait "$@"
	for child in "${@:2}"; do
		cp "$1" "$child"
	done
}

have_their_disks() {
	local guest

	for guest; do
		disk_holds "$guest" "$guest"
	done
}

# devices_are MAPPED LOOPS
devices_are() {
	local mapped=(/sys/block/dm-*) loops=(/sys/block/loop*/loop)

	same "${#mapped[@]} ${#loops[@]}" "$1 $2"
}

domains_are() {
	same "$(census domains)" "$1"
}

# uses_less_than KIB
uses_less_than() {
	(($(df --output=used $LAYERS | tail -n 1) < $1))
}

test_children_never_write_to_their_parents_file() {
	make_disks
	probe a ready --wait 'disk=["disk,raw,xvda,rw", "fixed,raw,xvdb,ro"]'
	write_disk a a 8 4
	fork_from a b c
	write_disk a a 12 4
	write_disk b b 8 100
	fork_from b d
	write_disk b b 16 4
	write_disk d d 4096 4
	have_their_disks a b c d
	disk_holds d fixed "$XVDB"

	chaos destroy a c
	reboot_guest b
	chaos save d file
	chaos restore file
	write_disk b b 0 4
	write_disk d d 0 4
	have_their_disks b d
	cmp disk a
	chaos destroy b d
	same "$(ls -A $LAYERS)" ""
}

# Only in test-all.

test_forks_of_a_copy_share_its_pool_and_go_in_any_order() {
	start_copy
	write_disk a a 100 200
	fork_from a b c
	write_disk a a 104 4
	write_disk b b 104 4
	# Four for the layers, and a loop each for the disk that they only read.
	devices_are 4 6
	chaos destroy a
	daemon kill xendevd
	daemon start xendevd
	fork_from b d
	chaos destroy b
	# Together they have more than one disk's pool holds.
	write_disk c c 0 4100
	write_disk d d 0 4100
	have_their_disks c d
	disk_holds d fixed "$XVDB"

	reboot_guest c
	disk_holds c disk
	rm "$SHELF/p/xvdb.img"
	fork_from d e
	chaos destroy c d
	have_their_disks e
	disk_holds e fixed "$XVDB"
}

test_block_device_is_copied_as_of_the_pause() {
	local device

	make_disks
	device=$(losetup --find --show disk)
	probe a ready --wait "disk=$device,raw,xvda,rw,iops=100000"
	losetup --detach "$device"
	# It stops once its first copy has read all the data, while the parent still runs.
	stall statfs:when=1 chaos fork --wait a b
	write_disk a a 8 4
	unstall
	cp a b
	write_disk a a 12 4
	write_disk b b 16 4
	have_their_disks a b
	refused "a child's disk xvda must have its parent's target" chaos fork a c disk=fixed,raw,xvda,rw
	refused "is a fork's layer" probe c ready "disk=$LAYERS/xvda,raw,xvda,rw"
}

test_write_after_the_first_copy_reaches_the_child() {
	make_disks
	probe a ready --wait disk=disk,raw,xvda,rw
	# It stops once its first copy has read all the data.
	stall statfs:when=1 chaos fork --wait a b
	write_disk a a 8 4
	unstall
	disk_holds b a
}

test_child_keeps_its_disk_until_a_restart_works() {
	local id

	make_disks
	cp "$GUESTS/probe" kernel
	# The update below takes the limit away.
	probe a ready --wait "kernel=$PWD/kernel" disk=vdev=xvda,iops=5000,target=disk
	fork_from a b c
	chaos destroy a
	write_disk b b 8 4
	chaos list -l b | grep -q "$LAYERS/xvda"
	printf '%s\n' 'name = "b"' 'type = "pvh"' "kernel = \"$PWD/kernel\"" 'memory = 3' 'extra = "ready"' \
		"disk = [ '$LAYERS/xvda,raw,xvda,rw' ]" >b.cfg
	chaos config-update b b.cfg
	id=$(field b id)

	daemon stop xendevd
	chaos reboot b
	chaos reboot c
	eventually has b phase restarting
	eventually has c phase restarting
	eventually domains_are 1
	daemon kill chaosd
	chaos destroy c
	daemon start xendevd
	daemon start chaosd
	eventually has_new_id b "$id"
	eventually have_their_disks b
	eventually devices_are 2 3
}

test_fork_that_does_not_fit_is_refused() {
	make_disks
	probe a ready --wait disk=disk,raw,xvda,rw
	mount --mkdir=0700 -t tmpfs -o size=200k,mode=700 layers $LAYERS
	trap 'umount --lazy $LAYERS' EXIT
	refused "to $LAYERS: No space left on device" chaos fork a b
	mount -o remount,size=10m $LAYERS
	refused "cannot reserve space for its layer" chaos fork a b c
	is_gone b
	has a phase running
	eventually devices_are 0 1
	eventually uses_less_than 1
}

test_a_hundred_generations_keep_bounded_space_and_devices() {
	local n device

	mount --mkdir=0700 -t tmpfs -o size=80m,mode=700 layers $LAYERS
	trap 'umount --lazy $LAYERS' EXIT
	start_copy 64M
	head -c 2M /dev/urandom >data
	chaos rename a g0
	# Each writes 1 MiB anew, so what piled up would not fit.
	for ((n = 1; n <= 100; n++)); do
		device=$(served_device g$((n - 1)))
		dd if=data "of=$device" bs=1M count=1 skip=$((n % 2)) oflag=direct status=none
		chaos fork --wait g$((n - 1)) g$n
		chaos destroy g$((n - 1))
	done
	dd if=data of=a bs=1M count=1 conv=notrunc status=none
	disk_holds g100 a
	eventually devices_are 2 4
	uses_less_than $((40 << 10))
}

test_pool_grows_its_table_for_many_children() {
	local n

	start_copy 64M
	write_disk a a 0 49152 /dev/zero
	chaos fork --wait a c{1..20}
	for n in /sys/block/loop*/loop/sizelimit; do
		cat "$n"
	done | sort -n | tail -n 1 >limit
	(($(<limit) >= 3 << 20))
	cp a c20
	write_disk c20 c20 100 4
	have_their_disks a c20
}

backends_are() {
	local backends=(/sys/bus/*/devices/vbd-*)

	same ${#backends[@]} "$1"
}

# With xendevd stopped, a fork waits for its child's disk while it holds its snapshot.
test_snapshots_of_killed_forks_do_not_pile_up() {
	local forker

	start_copy
	for _ in {1..8}; do
		write_disk a a 0 4100
		kill -STOP "$(</run/xendevd.pid)"
		chaos fork a b &
		forker=$!
		eventually backends_are 3
		kill -KILL $forker
		kill -CONT "$(</run/xendevd.pid)"
		fails 137 wait $forker
		chaos list >/dev/null
		is_gone b
		eventually backends_are 2
	done
	have_their_disks a
	eventually devices_are 2 4
	# Without a sweep it would have 33 MiB of blocks.
	(($(sort -n /sys/block/dm-*/size | tail -n 1) < 30 << 11))
}
