# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if the toolstack reported a change that the guest never saw.

# On stock Xen, only in test-all.

# shellcheck source=tests/system/linux/shared/live-guest.sh
. /share/live-guest.sh

online_vcpus_are() {
	guest_says 'cat /sys/devices/system/cpu/online' "$1"
}

vcpus_come_and_go() {
	online_vcpus_are 0
	chaos vcpu-set g 2
	eventually online_vcpus_are 0-1
	in_guest 'taskset 2 true'
	chaos vcpu-set g 1
	eventually online_vcpus_are 0
}

managed_kib() {
	in_guest "awk '/MemTotal/ { print \$2 }' /proc/meminfo"
}

# Control pages and the like make a few pages' difference.
manages_about() {
	local difference=$(($(managed_kib) - $1))

	((${difference#-} <= 256)) || fail "the guest manages $(managed_kib) KiB, not $1"
}

# The steps are small, as the emulator takes a millisecond for each page of a PVH guest.
memory_comes_and_goes() {
	local at_start

	at_start=$(managed_kib)
	chaos mem-set g 36m
	eventually manages_about $((at_start - 4096))
	chaos mem-set g 44m
	eventually manages_about $((at_start + 4096))
}

vif_comes_and_goes() {
	local mac

	for mac in 02:00:00:00:00:0{a,b}; do
		chaos network-attach g bridge=xenbr0 "mac=$mac"
		eventually guest_says 'cat /sys/class/net/eth1/address' "$mac"
		in_guest 'ip link set eth1 up && ip address add 198.18.0.3/32 dev eth1'
		eventually in_guest 'arping -q -f -w 1 -I eth1 -s 198.18.0.3 198.18.0.1'
		chaos network-detach g "$mac"
		eventually guest_says 'ls /sys/class/net' $'eth0\nlo'
	done
}

disk_comes_and_goes() {
	local name

	for name in first second; do
		echo $name >$name
		truncate -s 1M $name
		chaos block-attach g $name,raw,xvdb,rw
		eventually guest_says 'head -n 1 /dev/xvdb' $name
		in_guest 'echo written | dd of=/dev/xvdb conv=fsync status=none'
		chaos block-detach g xvdb
		eventually in_guest '[ ! -e /dev/xvdb ]'
		same "$(head -n 1 $name)" written
	done
}

console_takes_typing() {
	in_guest 'head -n 1 /dev/hvc0 >/typed &'
	{
		echo 'some words'
		eventually guest_says 'cat /typed' 'some words' >&2
		printf '\035'
	} | timeout "$PATIENCE" chaos console g
}

has_a_later_id() {
	(($(field g id) > $1))
}

reboot_boots_it_anew() {
	local id

	id=$(field g id)
	in_guest 'touch /first-boot'
	chaos reboot g
	eventually has_a_later_id "$id"
	eventually connect_to_guest
	in_guest '[ ! -e /first-boot ]'
	logged g "tinyx: rebooting"
}

sees_each_change() {
	start_live_guest "$1" memory=40 maxmem=44 vcpus=1 maxvcpus=2
	online_vcpus_are 0
	memory_comes_and_goes
	# The rest must also work in a guest that has been restored.
	chaos save g saved
	chaos restore --wait saved
	vcpus_come_and_go
	vif_comes_and_goes
	disk_comes_and_goes
	console_takes_typing
	guest_kernel_is_untroubled
	reboot_boots_it_anew
}

test_pv_guest_sees_each_change() {
	sees_each_change pv
}

test_pvh_guest_sees_each_change() {
	sees_each_change pvh
}

# Only in test-all.
# Pings keep events coming while the vCPU that they are bound to stops.
test_no_event_is_lost_with_a_vcpu() {
	local cpu=/sys/devices/system/cpu/cpu1/online irq

	start_live_guest pvh vcpus=2
	irq=$(in_guest 'grep q0-rx /proc/interrupts | cut -d : -f 1')
	((irq))
	ping -q -i 0.02 "$GUEST_ADDRESS" >/dev/null &
	# shellcheck disable=SC2064 # It names this job.
	trap "kill $!" EXIT
	for _ in {1..6}; do
		in_guest "echo 1 >$cpu"
		in_guest "echo 2 >/proc/irq/$((irq))/smp_affinity"
		in_guest "echo 0 >$cpu"
		guest_has_lost_nothing
	done
}
