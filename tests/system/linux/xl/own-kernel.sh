# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a guest that keeps its own kernel had to be changed to run under chaos.

# Only in test-all.

# shellcheck source=tests/system/linux/shared/live-guest.sh
. /share/live-guest.sh
# shellcheck source=tests/system/booting.sh
. /share/booting.sh

SMALL_KERNEL=/usr/share/chaos/images/tinyx-noop/kernel

# The tree of a root disk, with a shell on port 23.
make_root() {
	mkdir -p root/{bin,boot/grub,dev,etc,proc,run,sbin,sys}
	cp /usr/bin/busybox root/bin
	ln -s busybox root/bin/sh
	for name in init poweroff reboot; do
		ln -s ../bin/busybox root/sbin/$name
	done
	cat >root/etc/inittab <<-END
		::sysinit:/bin/sh /etc/rc
		::respawn:/bin/busybox nc -ll -p 23 -e /bin/sh
		::shutdown:/bin/busybox umount -a -r
	END
	cat >root/etc/rc <<-END
		/bin/busybox mount -t proc proc /proc
		mount -o remount,rw /
		for name in eth0 enX0; do
			ip address add $GUEST_ADDRESS/16 dev \$name && ip link set \$name up
		done
		echo "running \$(cat /proc/version)"
	END
}

has_shell() {
	socat -u /dev/null TCP:$GUEST_ADDRESS:23,connect-timeout=2
}

# runs GUEST KERNEL-VERSION
runs() {
	slowly logged "$1" "running Linux version $2"
	ip neighbour flush dev xenbr0
	eventually has_shell
	connect_to_guest
}

test_guest_of_xen_tools_boots_and_reboots_into_its_new_kernel() {
	local debian small

	debian=$(uname -r)
	make_root
	cp /share/debian/vmlinuz "root/boot/vmlinuz-$debian"
	cp /share/debian/initrd.img "root/boot/initrd.img-$debian"
	cat >root/boot/grub/menu.lst <<-END
		default         0
		timeout         2

		title           Debian GNU/Linux 13
		root            (hd0,0)
		kernel          /boot/vmlinuz-$debian root=/dev/xvda2 ro elevator=noop
		initrd          /boot/initrd.img-$debian
	END
	mke2fs -q -t ext4 -d root disk.img 80M
	truncate -s 8M swap.img
	busybox mkswap swap.img
	cat >relay.cfg <<-END
		bootloader = 'pygrub'

		vcpus       = '1'
		memory      = '384'

		root        = '/dev/xvda2 ro'
		disk        = [
		                  'file:$PWD/disk.img,xvda2,w',
		                  'file:$PWD/swap.img,xvda1,w',
		              ]

		name        = 'relay.example.org'

		vif         = [ 'ip=$GUEST_ADDRESS ,mac=00:16:3E:0A:BC:DE' ]

		on_poweroff = 'destroy'
		on_reboot   = 'restart'
		on_crash    = 'restart'
	END
	chaos create relay.cfg 'extra=quiet mitigations=off'
	runs relay.example.org "$debian"
	in_guest 'swapon /dev/xvda1'

	socat -u $SMALL_KERNEL TCP-LISTEN:2323,bind=198.18.0.1,reuseaddr &
	eventually in_guest 'nc 198.18.0.1 2323 >/boot/vmlinuz-new'
	wait $!
	in_guest 'printf "title new\nkernel /boot/vmlinuz-new updated\n" >/boot/grub/menu.lst'
	in_guest 'rm /boot/initrd.img-*'
	echo reboot >&"$guest"
	slowly has_booted_twice relay.example.org
	runs relay.example.org ""
	small=$(in_guest 'uname -r')
	lacks "$small" deb13
	guest_says 'cat /proc/cmdline' "updated root=/dev/xvda2 ro quiet mitigations=off"
	chaos shutdown -w relay.example.org
}

has_booted_twice() {
	same "$(chaos logs "$1" | grep -c 'running Linux')" 2
}

# boots_through_grub TYPE IMAGE KERNEL-VERSION [COMMAND]: ./root has /boot/linux.
boots_through_grub() {
	cat >root/boot/grub/grub.cfg <<-END
		set timeout=0
		menuentry Debian {
			linux /boot/linux root=/dev/xvda2 ro console=hvc0 quiet mitigations=off
			${4-}
		}
	END
	mke2fs -q -t ext4 -d root disk.img 80M
	chaos create /dev/null name=g "type=$1" "kernel=/usr/lib/grub-xen/$2" memory=384 \
		disk=disk.img,,xvda2 vif=bridge=xenbr0
	runs g "$3"
	chaos shutdown -w g
}

# unpack BZIMAGE: print the ELF file in it. Dom0 has no zstd command.
unpack() {
	python3 - "$1" <<-END
		import ctypes, struct, sys
		image = open(sys.argv[1], "rb").read()
		offset, length = struct.unpack_from("<II", image, 0x248)
		packed = image[(image[0x1F1] + 1) * 512 + offset :][:length]
		elf = ctypes.create_string_buffer(int.from_bytes(packed[-4:], "little"))
		sizes = ctypes.c_size_t(len(elf)), ctypes.c_size_t(length - 4)
		assert ctypes.CDLL("libzstd.so.1").ZSTD_decompress(elf, sizes[0], packed, sizes[1]) == len(elf)
		sys.stdout.buffer.write(elf)
	END
}

# For PV, GRUB must unpack the kernel itself, and Debian 13's does not know zstd.
test_grub_for_xen_boots_an_unpacked_kernel_as_pv() {
	make_root
	unpack $SMALL_KERNEL >root/boot/linux
	boots_through_grub pv grub-x86_64-xen.bin ""
}

test_grub_for_xen_boots_debians_kernel_as_pvh() {
	make_root
	cp /share/debian/vmlinuz root/boot/linux
	cp /share/debian/initrd.img root/boot
	boots_through_grub pvh grub-i386-xen_pvh.bin "$(uname -r)" "initrd /boot/initrd.img"
}
