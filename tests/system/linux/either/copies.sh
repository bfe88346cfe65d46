# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a copy of a Linux guest went on before it had its identity, or if it
# lacked the size that it was given.

# On stock Xen, only in test-all.

# shellcheck source=tests/system/linux/shared/live-guest.sh
. /share/live-guest.sh

# Only in test-all.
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
	guest_says 'hostname; hostname -i' $'grown\n127.0.1.1'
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

has_grown() {
	same "$(inside $GUEST_ADDRESS "cat /sys/devices/system/cpu/online
		awk '/MemTotal/ { print (\$2 > 220 * 1024) }' /proc/meminfo")" $'0-1\n1'
}

# Only in test-all.
# shellcheck disable=SC2016 # The guest expands these.
test_copy_without_a_hook_serves_first_and_may_use_its_memory_at_once() {
	local run='(until [ -e /run/userdata ]; do :; done; read _ size _ </proc/meminfo; echo $size >/size;'

	run+=' [ ! -s /run/userdata ] || dd if=/dev/zero of=/dev/null bs=180M count=1 2>/said) &'
	bake_live_guest memory=64 maxmem=256 vcpus=1 maxvcpus=2 \
		"extra+=tinyx.run=\"$run exec nc -ll -p 23 -e /bin/sh\""
	chaos create --wait copy.cfg memory=256 vcpus=2
	eventually has_grown
	(($(inside $GUEST_ADDRESS 'cat /size') < 200 * 1024))
	chaos destroy g

	echo hungry >data
	chaos create --wait copy.cfg memory=256 vcpus=2 userdata=data
	connect_to_guest
	eventually in_guest 'grep "1+0 records out" /said'
	eventually has_grown
	guest_says 'dmesg | grep -ci "out of memory" || true' 0
	guest_kernel_is_untroubled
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

# Only in test-all.
# shellcheck disable=SC2016 # The guest expands these.
test_saved_copy_keeps_its_mounted_file_system() {
	local sum

	truncate -s 8M disk
	busybox mke2fs -F disk >/dev/null
	bake_live_guest memory=40 disk=disk,raw,xvda,rw
	chaos create --wait copy.cfg
	connect_to_guest
	in_guest 'mkdir -p /mnt && mount -t ext4 /dev/xvda /mnt && head -c 999999 /dev/urandom >/mnt/synced &&
		sync && head -c 999999 /dev/urandom >/mnt/cached'
	sum=$(in_guest 'md5sum /mnt/synced /mnt/cached')
	chaos save g file
	chaos baked remove live
	chaos restore file
	guest_has_lost_nothing
	guest_says 'umount /mnt && mount -t ext4 /dev/xvda /mnt && md5sum /mnt/synced /mnt/cached' "$sum"
	guest_kernel_is_untroubled
}

# Print a copy's boot_id, and the ports that it picks for its first two connections.
secrets_of_a_copy() {
	local host

	chaos create --wait copy.cfg
	connect_to_guest
	in_guest 'cat /proc/sys/kernel/random/boot_id'
	for host in 2 3; do
		in_guest "echo 'grep -m 1 :.....0${host}00007F:0017 /proc/net/tcp' | nc 127.0.0.$host 23"
	done | awk '{ printf "%s ", $2 } END { print NR }'
	chaos destroy g
}

# Only in test-all.
test_copies_have_their_own_secrets_and_cannot_change_their_command() {
	local use='cat /proc/sys/kernel/random/boot_id; nc 127.0.0.1 9'
	local run="tinyx.run=\"$use; exec nc -ll -p 23 -e /bin/sh\""

	bake_live_guest memory=40 "extra+=$run"
	secrets_of_a_copy >first
	secrets_of_a_copy >second
	same "$(grep -c ' 2$' first)" 1
	same "$(sort -u first second | wc -l)" 4

	refused "a copy cannot change tinyx.run=" chaos create --wait copy.cfg extra=tinyx.run=true
	eventually is_gone g
	refused "a copy cannot change tinyx.ready=" chaos create --wait copy.cfg extra=tinyx.ready=9
	eventually is_gone g
	chaos create --wait copy.cfg "extra=$run tinyx.ready=23"
}
