# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# Disks with a kernel in them, for the suites that boot through a bootloader.

# The emulator is slow to start pygrub, which is a Python program, and slower to boot Debian's kernel.
slowly() {
	for _ in {1..7}; do
		! eventually "$@" 2>/dev/null || return 0
	done
	eventually "$@"
}

# make_boot_disk FILE KERNEL WORDS: ext4 with menu.lst, a ramdisk, and two entries.
make_boot_disk() {
	mkdir -p tree/boot/grub
	cp "$2" tree/boot/vmlinuz
	echo "from the disk" >tree/boot/initrd
	cat >tree/boot/grub/menu.lst <<-END
		default 0
		timeout 2
		title first
		kernel /boot/vmlinuz $3
		initrd /boot/initrd
		title second
		kernel /boot/vmlinuz second ready
	END
	mke2fs -q -t ext4 -O ^has_journal -d tree "$1" 2M >/dev/null
}

# update_kernel FILE KERNEL WORDS: as the guest's package manager would, which a probe lacks.
update_kernel() {
	printf '%s\n' "title new" "kernel /boot/vmlinuz-new $3" >menu.lst
	debugfs -w -f - "$1" &>/dev/null <<-END
		cd /boot
		rm vmlinuz
		rm vmlinuz-new
		write $2 vmlinuz-new
		cd grub
		rm menu.lst
		write menu.lst menu.lst
	END
}

# boot_config DISK: write ./g.cfg.
boot_config() {
	printf '%s\n' 'name = "g"' 'bootloader = "pygrub"' 'memory = 8' "disk = [ '$1,,xvda' ]" >g.cfg
}
