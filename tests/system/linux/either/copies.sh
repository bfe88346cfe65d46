# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a copy of a Linux guest went on before it had its size and its identity.

# shellcheck source=tests/system/linux/shared/live-guest.sh
. /share/live-guest.sh

# shellcheck disable=SC2016 # The guest expands these.
test_copy_baked_with_1_vcpu_and_64_mib_runs_with_2_and_256() {
	local hook='echo $(nproc) $(grep MemTotal /proc/meminfo) >/size' size

	bake_live_guest memory=64 maxmem=256 vcpus=1 maxvcpus=2 "extra+=tinyx.copy=\"$hook\""
	chaos pool add copy.cfg 1
	chaos create --wait copy.cfg memory=256 vcpus=2 extra=hostname=grown
	chaos pool remove copy.cfg
	connect_to_guest
	read -r -a size <<<"$(in_guest 'cat /size')"
	same "${size[0]}" 2
	((size[2] > 220 * 1024))
	guest_says hostname grown
	guest_says 'taskset 2 dd if=/dev/zero of=/dev/null bs=150M count=1 2>&- && echo held' held
	guest_has_the_time
	guest_kernel_is_untroubled
	has g vcpus 2
	is_held_to g 256
	chaos shutdown -w g

	chaos create --wait copy.cfg
	connect_to_guest
	read -r -a size <<<"$(in_guest 'cat /size')"
	same "${size[0]}" 1
	((size[2] < 64 * 1024))
	guest_says hostname g
	is_held_to g 64
}

test_copy_starts_afresh_at_a_reboot_and_ends_if_its_hook_fails() {
	local id

	truncate -s 1M disk
	bake_live_guest memory=40 disk=disk,raw,xvda,rw
	head -c 65536 /dev/urandom >data
	chaos create --wait copy.cfg userdata=data
	connect_to_guest
	guest_says 'md5sum </run/userdata' "$(md5sum <data)"
	in_guest 'dd if=/run/userdata of=/dev/xvda conv=fsync'
	guest_says 'dd if=/dev/xvda iflag=direct bs=64k count=1 2>&- | md5sum' "$(md5sum <data)"
	id=$(field g id)
	chaos reboot g
	eventually has_new_id g "$id"
	eventually connect_to_guest
	guest_says 'md5sum </dev/xvda' "$(md5sum <disk)"
	guest_says 'md5sum </run/userdata' "$(md5sum <data)"
	guest_kernel_is_untroubled
	chaos destroy g

	refused "tinyx.copy exited with status 3" chaos create --wait copy.cfg 'extra=tinyx.copy="exit 3"'
}
