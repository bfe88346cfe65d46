# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# shellcheck disable=SC2016 # The bootloaders expand their own variables.
# It would be wrong if a guest booted another kernel than its disk has now, or if its disk could get
# more out of the bootloader than a kernel, or keep the host busy with it.

# shellcheck source=tests/system/booting.sh
. /share/booting.sh

# Writes to the file go past the device's cache, as blkback's do.
test_pygrub_boots_the_disks_kernel_and_then_its_update() {
	local device

	make_boot_disk disk "$GUESTS/probe-pv" "ramdisk ready"
	device=$(losetup --find --show disk)
	# shellcheck disable=SC2064 # The variable is gone by then.
	trap "losetup --detach $device" EXIT
	exec 7<"$device"
	boot_config "$device"
	chaos create --wait g.cfg 'root=/dev/xvda ro' extra=more
	has g store "$STORE"
	eventually logged g "ramdisk: 14 bytes: from the disk"
	logged g "cmdline: ramdisk ready root=/dev/xvda ro more"

	update_kernel disk "$GUESTS/probe-pv" "outdated ready"
	cmp disk "$device"
	update_kernel disk "$GUESTS/probe-pv" "updated ramdisk ready"
	chaos reboot g
	slowly logged g "cmdline: updated ramdisk ready root=/dev/xvda ro more"
	eventually logged g "ramdisk: none"
}

# own_bootloader: a site's script, from the standard input, for ./g.cfg with a bare kernel as its
# disk. It has `disk` and `out`, and `name_kernel WORDS` ends it well.
own_bootloader() {
	cat - /dev/fd/3 >loader <<-'END'
		#!/bin/sh
		for disk; do
			case $disk in
			--output=*) result=${disk#*=} ;;
			--output-directory=*) out=${disk#*=} ;;
			esac
		done
		name_kernel() {
			cat "$disk" >"$out/kernel"
			printf 'kernel %s\0args %s\0' "$out/kernel" "$1" >"$result"
		}
	END
	chmod 755 . loader
	cp "$GUESTS/probe-pv" disk
	truncate -s %4096 disk
	boot_config disk
	echo "bootloader = '$PWD/loader'" >>g.cfg
} 3<&0

# On stock Xen, only in test-all.

test_bootloader_has_its_disk_and_nothing_else() {
	local bystander

	sleep infinity &
	bystander=$!
	# shellcheck disable=SC2064 # The variable is gone by then.
	trap "kill $bystander" EXIT
	echo secret >other-disk
	chmod 666 other-disk
	own_bootloader <<-END
		may() { (eval "\$2") >/dev/null 2>&1 && can="\$can \$1"; }
		may read-disk 'read -r line <\$disk'
		may write-output ': >\$out/file'
		may write-disk ': >>\$disk'
		may read-file 'read -r line <$PWD/other-disk'
		may write-file ': >>$PWD/other-disk'
		may make-file ': >$PWD/public/new'
		may see-process 'read -r line </proc/$bystander/stat'
		may signal 'kill -0 $bystander'
		may socket 'perl -e "exit !socket(S, 2, 1, 0)"'
		may allocate 'dd if=/dev/null of=/dev/null bs=100M skip=1'
		may allocate-much 'dd if=/dev/null of=/dev/null bs=300M skip=1'
		may fork ': & : & wait'
		may fork-much 'for n in 1 2 3 4 5 6 7 8; do sleep 1000 & done'
		name_kernel "can:\$can. ready"
	END
	mkdir -m 777 public
	chaos create --wait g.cfg
	eventually logged g "cmdline: can:"
	logged g "cmdline: can: read-disk write-output allocate fork. ready"
	no_bootloader_runs
}

no_bootloader_runs() {
	fails 1 pgrep -f '^sleep 1000$|^[^ ]*/chaos-bootloader '
}

# sleepers COUNT
sleepers() {
	same "$(pgrep -cf '^sleep 1000$' || true)" "$1"
}

test_hanging_bootloader_ends_at_its_limit_or_with_its_guest() {
	local status creator

	own_bootloader <<<'sleep 1000 & wait'
	refused "bootloader \"$PWD/loader\" failed on disk \"$PWD/disk\": it took longer than the bootloader_timeout of 1 s" \
		chaos create g.cfg bootloader_timeout=1
	no_bootloader_runs
	eventually host_is_clean

	chaos create g.cfg bootloader_timeout=600 2>said &
	creator=$!
	eventually sleepers 1
	status=$(<"/proc/$(pgrep -f '^sleep 1000$')/status")
	matches "$status" $'Uid:(\t213[0-9]{7}){4}\nGid:(\t213[0-9]{7}){4}\n'
	matches "$status" $'CapPrm:\t0{16}\nCapEff:\t0{16}\n'
	has g phase starting
	chaos destroy g
	fails 1 wait $creator
	contains "$(<said)" "g: the guest was destroyed meanwhile"
	no_bootloader_runs
}

# Only in test-all.

test_bootloader_ends_with_a_killed_command_or_helper() {
	local creator

	own_bootloader <<<'sleep 1000 & wait'
	chaos create g.cfg bootloader_timeout=600 2>said &
	creator=$!
	eventually sleepers 1
	kill -KILL "$(pgrep -P "$(</run/chaosd.pid)" chaos-boot)"
	fails 1 wait $creator
	contains "$(<said)" "chaos-bootloader ended without an answer"
	eventually no_bootloader_runs

	daemon stop chaosd
	chaos create g.cfg bootloader_timeout=600 &
	creator=$!
	eventually sleepers 1
	kill -KILL $creator
	eventually no_bootloader_runs
	daemon start chaosd
}

test_hanging_restarts_hold_up_neither_chaosd_nor_a_destroy() {
	local names=(g{1..8}) guest id

	own_bootloader <<-'END'
		read -r word <$disk
		[ "$word" != hang ] || sleep 1000
		name_kernel ready
	END
	for guest in "${names[@]}"; do
		cp disk "$guest"
		chaos create --wait g.cfg "name=$guest" "disk=$guest,,xvda" bootloader_timeout=600
		echo hang 1<>"$guest"
	done
	chaos reboot "${names[@]}"
	eventually sleepers 4
	probe other ready --wait
	id=$(field other id)
	chaos reboot other
	eventually has_new_id other "$id"
	has g1 phase restarting
	sleepers 4

	daemon stop chaosd
	no_bootloader_runs
	daemon start chaosd
	eventually sleepers 4
	chaos destroy "${names[@]}"
	no_bootloader_runs
	# Only then does xenconsoled stop watching the domains that XenStore never knew of.
	chaos destroy other
	same "$(census domains)" 1
}

test_what_a_bootloader_hands_over_is_checked() {
	own_bootloader <<-END
		case "\$*" in
		*--outside*) printf 'kernel %s\0' "\$out/../../../../..$GUESTS/probe-pv" >\$result ;;
		*--nothing*) ;;
		*--large*) name_kernel ready; head -c 9M /dev/zero >\$out/ramdisk; exit 0 ;;
		*--long*) name_kernel "\$(printf %01024d 0)" ;;
		*--garbage*) name_kernel ready; echo garbage >\$out/kernel ;;
		*--noisy*) head -c 1M /dev/zero; printf '\nlast \033[2J\n'; exit 3 ;;
		*--crash*) kill -SEGV \$\$ ;;
		esac
	END
	refused "is not in its output directory" chaos create g.cfg bootloader_args=--outside
	refused "it named no kernel" chaos create g.cfg bootloader_args=--nothing
	refused "larger than the limit of 8 MiB" chaos create g.cfg bootloader_args=--large
	refused "has 1024 bytes, and the limit is 1023" chaos create g.cfg bootloader_args=--long
	refused 'cannot load kernel "(from xvda)"' chaos create g.cfg bootloader_args=--garbage
	refused ': last \x1b[2J' chaos create g.cfg bootloader_args=--noisy
	refused "killed by SIGSEGV" chaos create g.cfg bootloader_args=--crash
	refused '"absent" is missing' chaos create g.cfg bootloader=absent
	refused 'write "pygrub"' chaos create g.cfg bootloader=/usr/lib/xen-4.1/bin/pygrub
	refused 'but no "disk"' chaos create g.cfg disk=
	refused "cannot be baked" chaos bake g.cfg image type=pvh
}

test_disk_without_a_kernel_or_with_a_damaged_file_system_is_refused() {
	make_boot_disk disk "$GUESTS/probe-pv" ready
	boot_config disk
	cp disk damaged
	debugfs -w -R "rm /boot/vmlinuz" disk 2>/dev/null
	refused "failed on disk \"$PWD/disk\": Error opening /boot/vmlinuz in guest" chaos create g.cfg
	debugfs -w -R "clri /boot" damaged 2>/dev/null
	refused "Unable to find partition containing kernel" chaos create g.cfg disk=damaged,,xvda
}

test_pygrub_takes_xls_arguments_from_any_caller() {
	make_boot_disk disk "$GUESTS/probe" "first ready"
	boot_config disk
	chaos pool add g.cfg 1 type=pvh
	chaos create --wait g.cfg type=pvh bootloader=/usr/lib/xen-4.20/bin/pygrub \
		bootloader_args=--entry=second bootloader_restrict=1
	has g shell flavour
	eventually logged g "cmdline: second ready"
	refused "in use" chaos create g.cfg name=twin
	chaos destroy g

	daemon stop chaosd
	from-settings "$PWD" disk name lib type pvh bootloader pygrub kernel /boot/vmlinuz \
		ramdisk /boot/grub/menu.lst extra ramdisk
	eventually logged lib "bytes: default 0"
	logged lib "cmdline: ramdisk"
	daemon start chaosd
}

test_restored_guest_reboots_through_its_bootloader() {
	own_bootloader <<<'name_kernel "$(tail -c 4 $disk) ready"'
	truncate -s +4092 disk
	printf boot >>disk
	chaos create --wait g.cfg
	chaos save g saved
	chaos restore --wait saved
	truncate -s -4 disk
	printf next >>disk
	chaos reboot g
	eventually logged g "cmdline: next ready"
}

test_update_gives_a_guest_a_bootloader_and_limits() {
	own_bootloader <<<'name_kernel "from the disk ready"'
	pv_probe g ready --wait disk=disk,,xvda
	chaos config-update g g.cfg cap=20 disk=disk,,xvda,iops=50
	reboot_guest g
	eventually logged g "cmdline: from the disk ready"
	has_share g 256 20
	matches "$(dmsetup table)" "chaos-limit [0-9:]+ 50 0$"
}

test_crashed_guest_restarts_through_its_bootloader() {
	own_bootloader <<<'name_kernel crash'
	daemon stop chaosd
	chaos create g.cfg on_crash=restart
	daemon start chaosd
	eventually booted_three_times g
}

test_check_of_the_guests_at_boot_runs_no_bootloader() {
	own_bootloader <<<'exit 1'
	mkdir -p /etc/chaos/auto
	trap 'rm /etc/chaos/auto/g.cfg' EXIT
	sed "s|'disk,|'$PWD/disk,|" g.cfg >/etc/chaos/auto/g.cfg
	chaos-guests check
	rm loader
	fails 1 chaos-guests check &>said
	contains "$(<said)" "loader\" is missing"
}
