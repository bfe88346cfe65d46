# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if chaos booted only guests that were made for it.

# Only in test-all.

# shellcheck source=tests/system/linux/shared/live-guest.sh
. /share/live-guest.sh
# shellcheck source=tests/system/waking.sh
. /share/waking.sh
# shellcheck source=tests/system/booting.sh
. /share/booting.sh

# It is started by a connection, which must not be refused while it has a vif but no server.
test_debians_kernel_and_initrd_boot_and_shut_down() {
	cp /share/debian/disk.img .
	mkdir services
	cat >services/debian.cfg <<-END
		name = "debian"
		type = "pv"
		kernel = "/share/debian/vmlinuz"
		ramdisk = "/share/debian/initrd.img"
		extra = "root=/dev/xvda rw quiet mitigations=off"
		memory = 384
		disk = [ "../disk.img,raw,xvda,rw" ]
		vif = [ "bridge=xenbr0,ip=$GUEST_ADDRESS" ]
	END
	wake_start --boot 300
	echo 9 >/proc/sys/net/ipv4/tcp_syn_retries
	connect_to_guest
	contains "$(in_guest 'cat /proc/version')" "Debian 6.12"
	# Nothing syncs: a clean shutdown has to.
	in_guest 'printf "%s-%s\n" last words >/note'
	kill "$wake"
	wait "$wake"
	ip neighbour flush dev xenbr0
	chaos shutdown -w debian
	grep -q last-words disk.img
}

# With its root on NFS, the initrd asks by DHCP. It is given no such root, and so gets no further.
test_debians_kernel_and_initrd_get_their_address_by_dhcp() {
	chaos net add one 10.7.0.0/24
	chaos create /dev/null name=debian type=pv kernel=/share/debian/vmlinuz memory=384 \
		ramdisk=/share/debian/initrd.img 'extra=root=/dev/nfs ip=dhcp quiet mitigations=off' \
		vif=network=one
	slowly logged debian rootpath 2>/dev/null || slowly logged debian rootpath
	matches "$(chaos logs debian)" \
		"address: $(address_of debian) .*netmask: 255.255.255.0.*gateway: 10.7.0.1 .*dns0 *: 10.7.0.1 .*host *: debian "
	ping -c 1 -W "$PATIENCE" "$(look_up 10.7.0.1 +short debian)"
}
