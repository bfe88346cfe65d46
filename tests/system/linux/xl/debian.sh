# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if chaos booted only guests that were made for it.

# shellcheck source=tests/system/linux/shared/live-guest.sh
. /share/live-guest.sh

test_debians_kernel_and_initrd_boot_and_shut_down() {
	cp /share/debian/disk.img .
	cat >debian.cfg <<-END
		name = "debian"
		type = "pv"
		kernel = "/share/debian/vmlinuz"
		ramdisk = "/share/debian/initrd.img"
		extra = "root=/dev/xvda rw quiet mitigations=off"
		memory = 384
		disk = [ "disk.img,raw,xvda,rw" ]
		vif = [ "bridge=xenbr0" ]
	END
	chaos create --wait --timeout 300 debian.cfg
	eventually connect_to_guest
	contains "$(in_guest 'cat /proc/version')" "Debian 6.12"
	# Nothing syncs: a clean shutdown has to.
	in_guest 'printf "%s-%s\n" last words >/note'
	chaos shutdown -w debian
	grep -q last-words disk.img
}
