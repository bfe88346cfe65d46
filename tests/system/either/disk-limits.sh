# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a limit was missing, held for another guest, or changed who may share a
# disk. These guests never read their disks. The Linux suite shows that limits hold.

# limits_of GUEST: "IOPS BPS" or "none" for each disk, by the device that its back end serves.
limits_of() {
	local id file number table

	id=$(field "$1" id)
	for file in /sys/bus/{noxs,xen-backend}/devices/vbd-"$id"-*/physical_device; do
		number=$(<"$file")
		table=$(dmsetup table -j $((16#${number%:*})) -m $((16#${number#*:})) 2>&1) || true
		[[ $table == *" chaos-limit "* ]] && echo "${table#* chaos-limit * }" || echo none
	done | xargs
}

# with_limit NAME TARGET OPTIONS
with_limit() {
	chaos create "$NOOP" "name=$1" "disk=vdev=xvda,$3,target=$2"
}

test_limits_outlast_a_restart_and_go_with_their_disk() {
	local id

	truncate -s 1M one two
	chaos create --wait "$NOOP" disk=one,,xvda,iops=100,bps=2M
	chaos block-attach noop two,,xvdb,ro,bps=8192
	id=$(field noop id)
	chaos reboot noop
	eventually has_new_id noop "$id"
	same "$(limits_of noop)" "100 2097152 0 8192"
	refused "in use" with_limit other one access=ro
	chaos block-detach noop xvda
	flock --nonblock one true
}

# Only in test-all.

test_block_device_with_a_limit_has_one_writer_or_many_readers() {
	local device

	truncate -s 1M disk
	device=$(losetup --find --show --sector-size 4096 disk)
	# shellcheck disable=SC2064 # The variable is gone by then.
	trap "losetup --detach $device" EXIT
	with_limit a "$device" iops=7
	refused "in use" with_limit b "$device" access=ro
	refused "in use" with_limit b "$device" iops=7
	chaos destroy a

	with_limit a "$device" access=ro,iops=7
	same "$(cat /sys/block/dm-*/queue/logical_block_size)" 4096
	refused "in use" with_limit c "$device" access=rw
	with_limit b "$device" access=ro
	with_limit c "$device" access=ro,iops=9
	same "$(limits_of a), $(limits_of b), $(limits_of c)" "7 0, none, 9 0"
	chaos destroy b c
	daemon restart xendevd
	refused "in use" with_limit c "$device" access=rw
	chaos destroy a
	with_limit c "$device" access=rw
}

test_copy_has_its_images_limits_or_its_own() {
	truncate -s 1M base
	keeper_bake disk=base,,xvda,iops=100
	chaos create copy.cfg disk=base,,xvda,bps=1M
	same "$(limits_of keeper)" "100 1048576"
	chaos destroy keeper
	chaos pool add copy.cfg 2
	eventually pool_is_full
	chaos create copy.cfg
	chaos create --wait copy.cfg name=own disk=base,,xvda,iops=5 extra=ip=198.18.0.8/16
	has own shell image
	same "$(limits_of keeper), $(limits_of own)" "100 0, 5 0"
}

test_limit_without_its_module_is_refused() {
	local module

	truncate -s 1M disk
	module=$(modinfo --filename dm-chaos-limit)
	modprobe --remove dm-chaos-limit
	mv "$module" module
	# shellcheck disable=SC2064 # The variable is gone by then.
	trap "mv module $module; depmod; rm -f /etc/chaos/auto/a.cfg" EXIT
	refused "need the module dm-chaos-limit" with_limit a disk iops=5

	# A check for the next boot knows it too.
	depmod
	mkdir -p /etc/chaos/auto
	printf '%s\n' "name = 'a'" "type = 'pvh'" "memory = 2" "kernel = '$GUESTS/probe'" \
		"disk = [ '$PWD/disk,raw,xvda,rw,iops=5' ]" >/etc/chaos/auto/a.cfg
	contains "$(fails 1 chaos-guests check 2>&1)" "need the module dm-chaos-limit"
}
