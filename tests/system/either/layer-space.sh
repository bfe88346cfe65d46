# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a full file system cost a copy what it has written, or if a copy took the
# room of its whole disk. Dom0 writes to the layers here, in place of the guests.
# On stock Xen, only in test-all.

readonly LAYERS=/var/lib/chaos/layers
readonly NO_SPACE_TIMEOUT=/sys/module/dm_thin_pool/parameters/no_space_timeout

bake_large_disk() {
	truncate -s 1G disk
	head -c 1M /dev/urandom >data
	printf '%s\n' 'type = "pvh"' "kernel = \"$GUESTS/probe\"" 'memory = 2' 'extra = "ready"' >probe.cfg
	chaos bake probe.cfg p 'disk=["disk,raw,xvda,rw"]'
}

# Starts "a", and sets `layer` to its device.
start_copy() {
	chaos create --wait probe.cfg baked=p name=a
	layer=$(grep -l "^chaos-layer-$(field a id)-" /sys/block/dm-*/dm/name)
	layer=${layer%/dm/name}
	layer=/dev/${layer##*/}
}

start_copy_and_fill_file_system() {
	bake_large_disk
	mount --mkdir=0700 -t tmpfs -o size=32m,mode=700 layers $LAYERS
	trap 'umount --lazy $LAYERS; echo 60 >$NO_SPACE_TIMEOUT' EXIT
	start_copy
	fallocate --length "$(free_kib)KiB" $LAYERS/filler
}

free_kib() {
	df --output=avail $LAYERS | tail -n 1 | xargs
}

# write_data MIB
write_data() {
	dd if=data of="$layer" bs=1M "seek=$1" oflag=direct conv=fsync status=none
}

# write_zeros MIB COUNT
write_zeros() {
	dd if=/dev/zero of="$layer" bs=1M "seek=$1" "count=$2" oflag=direct status=none
}

# has_data MIB
has_data() {
	dd if="$layer" bs=1M "skip=$1" count=1 iflag=direct status=none | cmp - data
}

test_writes_wait_for_room_and_a_new_copy_is_refused() {
	local layer writer

	start_copy_and_fill_file_system
	write_data 1000
	refused "cannot reserve space for its layer in $LAYERS: No space left on device" \
		chaos create probe.cfg baked=p name=b
	{ write_zeros 0 15 && write_data 500; } &
	writer=$!
	eventually grep -q "domain $(field a id): cannot reserve more for its layer" /var/log/xendevd.log
	has_data 1000

	daemon kill xendevd
	rm $LAYERS/filler
	daemon start xendevd
	wait $writer
	has_data 500
	has_data 1000
}

# Only in test-all.
test_write_that_waits_in_vain_fails_alone() {
	local layer

	start_copy_and_fill_file_system
	echo 1 >$NO_SPACE_TIMEOUT
	write_data 1000
	contains "$(fails 1 write_zeros 0 16 2>&1)" "No space left on device"
	has_data 1000
	write_data 0
	has_data 0

	rm $LAYERS/filler
	eventually write_data 500
	has_data 500
}

# has_reserved FREE-KIB-BEFORE MIB: give or take what else Dom0 writes.
has_reserved() {
	local mib=$((($1 - $(free_kib)) / 1024))

	((mib >= $2 - 1 && mib <= $2 + 2)) || fail "$mib MiB are reserved, not $2"
}

# Only in test-all.
test_layer_reserves_in_steps() {
	local layer before

	bake_large_disk
	install -d -m 700 $LAYERS
	before=$(free_kib)
	start_copy
	has_reserved "$before" 19
	write_zeros 0 9
	eventually has_reserved "$before" 35
}
