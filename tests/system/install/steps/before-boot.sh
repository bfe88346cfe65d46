# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if the README's commands did not install the packages on a server that has
# nothing else of ours, if an update of Debian's broke or went unnoticed, or if a purge left anything.
# None of this needs Xen, so it runs in the server's root before that boots, at native speed.
set -Euo pipefail
# shellcheck source=tests/system/checks.sh
. /share/checks.sh

readonly OURS=(chaos chaos-containerd chaos-dkms chaos-hypervisor chaos-images chaos-images-linux libchaos1 libchaos-dev
	python3-chaos tinyx)
readonly OUR_OPTIONS="ucode=scan dom0_mem=1G+5%,max:1G+5%"
readonly NEXT_KERNEL=6.12.999+deb13-amd64

# All but what apt, dpkg, ldconfig and GRUB note for themselves.
list_files() {
	find / -xdev -regextype egrep \
		-regex '/(boot/grub|share|tmp|var/cache|var/l(ib|og)/(apt|dpkg|dpkg.log))' -prune -o -print | sort
}

# Which hypervisors GRUB's menu has, in order.
hypervisors() {
	awk '$1 == "multiboot2" && $2 ~ /gz$/ && !seen[$2]++ { print $2 }' /boot/grub/grub.cfg | xargs
}

# The options for Dom0's size and for microcode in GRUB's first Xen entry.
xen_options() {
	grep -m 1 'multiboot2.*/xen' /boot/grub/grub.cfg | xargs -n 1 | sed -nE '/^(dom0_mem|ucode)=/p' | xargs
}

# finding SUBJECT: what doctor says of it. It fails here, where no Xen runs.
finding() {
	{ chaos doctor --json || true; } | jq -r ".[] | select(.subject == \"$1\") | .verdict + \": \" + .text"
}

# update PACKAGE VERSION: install the tree /run/PACKAGE as if Debian had released it.
update() {
	mkdir -p "/run/$1/DEBIAN"
	printf '%s\n' "Package: $1" "Version: $2" "Architecture: all" "Maintainer: none" "Description: none" \
		>"/run/$1/DEBIAN/control"
	dpkg-deb -Znone --build "/run/$1" "/run/$1.deb"
	dpkg --install "/run/$1.deb" 2>&1
}

test_the_readme_installs_on_a_clean_server() {
	same "$(dpkg-query -W '*chaos*' tinyx 2>/dev/null || true)" ""
	same "$(find . -type f ! -path './build/deb/*.deb')" ""
	list_files >/run/files-before
	/share/steps/from-readme /share/README.md install >/run/commands
	bash -e /run/commands
	same "$(dpkg-query -W -f '${db:Status-Status}\n' "${OURS[@]}" | uniq -c | xargs)" "${#OURS[@]} installed"
	contains "$(dkms status chaos)" ": installed"
	same "$(find /etc/systemd/system/*.wants -name 'chaos*' -printf '%f\n' -o -name 'xendevd*' -printf '%f\n' | sort | xargs)" \
		"chaos-bridge.service chaos-consoled.service chaos-guests.service chaos-netd.service chaosd.service xendevd.service"
}

test_grub_has_our_hypervisor_before_debians() {
	same "$(hypervisors)" "/boot/xen-4.20-noxs-amd64.gz /boot/xen-4.20-amd64.gz"
}

test_xen_gets_a_size_for_dom0_and_loads_microcode() {
	same "$(xen_options)" "$OUR_OPTIONS"
}

test_doctor_says_what_the_next_boot_runs() {
	same "$(finding next-boot)" "ok: GRUB boots xen-4.20-noxs-amd64.gz with $(basename /boot/vmlinuz-*)"
	same "$(finding next-dom0)" "ok: Dom0 gets ${OUR_OPTIONS#* }"
	contains "$(finding next-modules)" "ok: Linux 6.12."
	contains "$(finding xen-fixes)" "note: chaos-hypervisor has been installed since the host booted"
}

test_every_image_has_an_example_whose_files_are_there() {
	local image file

	for image in /usr/share/chaos/images/*; do
		chaos config "/usr/share/chaos/examples/${image##*/}.cfg" |
			jq -r '.kernel, .ramdisk // empty' >/run/named
		contains "$(</run/named)" "$image"
		while read -r file; do
			# One in /etc, such as a key, is the operator's to make.
			[[ $file == /etc/* || -s $file ]] || fail "$file is missing"
		done </run/named
	done
}

test_tinyx_runs_installed() {
	contains "$(tinyx size /usr/share/chaos/images/tinyx-nginx)" /usr/sbin/nginx
}

test_the_shim_runs_installed_and_has_brought_no_containerd() {
	contains "$(containerd-shim-chaos-v2 --version)" "containerd-shim-chaos-v2 0."
	same "$(type -P containerd || true)" ""
}

test_the_example_compiles_with_pkg_config_alone() {
	# shellcheck disable=SC2046 # Several flags.
	cc -o /root/fleet /usr/share/doc/libchaos-dev/examples/fleet.c $(pkg-config --cflags --libs chaos)
}

test_python_has_the_module_and_go_finds_its_package() {
	same "$(python3 -c 'import chaos; print(chaos.Config(memory="1G").number("memory"))')" 1024
	contains "$(<"$(sed -n 's/.*=> //p' /usr/share/doc/libchaos-dev/examples/sandbox/go.mod)/go.mod")" \
		"module chaos.invalid/chaos"
}

# The rest change the server, so each runs in a copy.
# Only in test-all.

release_next_headers() {
	local headers=/run/linux-headers-$NEXT_KERNEL/usr/lib/modules/$NEXT_KERNEL

	mkdir -p "$headers"
	ln -sfn /usr/src/linux-headers-*-amd64 "$headers/build"
	update "linux-headers-$NEXT_KERNEL" 6.12.999-1
}

# release_next_source LINE: its netback has one more line.
release_next_source() {
	local drivers=linux-source-6.12/drivers

	rm -rf /run/source
	mkdir -p /run/linux-source-6.12/usr/src /run/source/$drivers/{block,net}
	cp -R /var/lib/chaos-dkms/*/xen-blkback /run/source/$drivers/block
	cp -R /var/lib/chaos-dkms/*/xen-netback /run/source/$drivers/net
	echo "$1" >>/run/source/$drivers/net/xen-netback/netback.c
	tar -caf /run/linux-source-6.12/usr/src/linux-source-6.12.tar.xz -C /run/source $drivers
	update linux-source-6.12 6.12.999-1
}

test_in_a_copy_a_kernel_is_skipped_until_its_source_arrives() {
	local output

	release_next_headers
	output=$(/etc/kernel/postinst.d/dkms $NEXT_KERNEL 2>&1)
	contains "$output" "no noxs modules for Linux $NEXT_KERNEL: they need linux-source-6.12 6.12.999-1, and 6.12."
	lacks "$(dkms status -k $NEXT_KERNEL)" installed

	release_next_source 'MODULE_INFO(source, "next");'
	same "$(modinfo -F source /usr/lib/modules/$NEXT_KERNEL/updates/dkms/noxs-netback.ko*)" next
	# The old kernel's source is gone, and its modules can still be rebuilt.
	sh /usr/src/chaos-*/backends check "$(basename /boot/vmlinuz-* | cut -d - -f 2-)"
}

test_in_a_copy_a_failed_build_does_not_block_the_kernels_update() {
	local output

	release_next_source '#error "netback has changed"'
	release_next_headers
	output=$(/etc/kernel/postinst.d/dkms $NEXT_KERNEL 2>&1)
	contains "$output" "was skipped for module(s) chaos"
	lacks "$(dkms status -k $NEXT_KERNEL)" installed
	contains "$(<"/var/lib/chaos-dkms/failed-$NEXT_KERNEL.log")" "netback has changed"

	sed -i "s|/vmlinuz-[^ ]*|/vmlinuz-$NEXT_KERNEL|" /boot/grub/grub.cfg
	contains "$(finding next-modules)" "fault: the noxs modules failed to build for Linux $NEXT_KERNEL: see /var/"
}

test_in_a_copy_doctor_finds_a_default_entry_that_is_not_ours() {
	echo GRUB_DEFAULT=saved >>/etc/default/grub.d/xen.cfg
	update-grub
	same "$(finding next-boot)" 'fault: GRUB boots "Debian GNU/Linux", which has no Xen'
	echo 'saved_entry=3>Xen hypervisor, version 4.20-amd64>0' >/boot/grub/grubenv
	contains "$(finding next-boot)" "GRUB boots xen-4.20-amd64.gz, and not xen-4.20-noxs-amd64.gz"
}

test_in_a_copy_the_operators_options_for_xen_win() {
	echo 'GRUB_CMDLINE_XEN_DEFAULT="dom0_mem=2G ucode=no-scan"' >>/etc/default/grub
	update-grub
	same "$(xen_options)" "ucode=scan dom0_mem=2G ucode=no-scan"
	sed -i '$d' /etc/default/grub
	echo 'GRUB_CMDLINE_XEN="dom0_mem=3G,max:3G"' >>/etc/default/grub.d/xen.cfg
	update-grub
	same "$(xen_options)" "ucode=scan dom0_mem=3G,max:3G"
}

test_in_a_copy_debians_xen_has_the_options_while_chaos_is_installed() {
	dpkg --remove chaos-hypervisor
	same "$(hypervisors) $(xen_options)" "/boot/xen-4.20-amd64.gz $OUR_OPTIONS"
	dpkg --remove chaos
	same "$(hypervisors) $(xen_options)" "/boot/xen-4.20-amd64.gz "
	dpkg --install /root/chaos/build/deb/chaos_*.deb
	same "$(xen_options)" "$OUR_OPTIONS"
}

test_in_a_copy_an_update_of_debians_xen_brings_a_warning() {
	mkdir -p /run/xen-hypervisor-4.20-amd64/boot
	cp /boot/xen-4.20-amd64.gz /run/xen-hypervisor-4.20-amd64/boot
	rm /var/lib/dpkg/info/xen-hypervisor-4.20-amd64.post*
	contains "$(update xen-hypervisor-4.20-amd64 4.20.99-1)" "lacks the fixes of Debian's 4.20.99-1"
	contains "$(finding xen-fixes)" "fault: chaos-hypervisor is built from Xen 4.20."
}

test_in_a_copy_a_purge_leaves_nothing() {
	mkdir -p /var/lib/chaos/dump /var/log/chaos
	rm -f /root/fleet
	apt-get purge '?source-package(^chaos$)'
	same "$(hypervisors)" /boot/xen-4.20-amd64.gz
	list_files | diff /run/files-before -
}

# The mounts end with the lab's sandbox.
in_a_copy() {
	local copy=/run/$1

	mkdir -p "$copy"/{upper,work,root} &&
		mount -t overlay -o "lowerdir=/,upperdir=$copy/upper,workdir=$copy/work" overlay "$copy/root" &&
		mount --rbind /dev "$copy/root/dev" &&
		mount --rbind /proc "$copy/root/proc" &&
		mount --bind /run "$copy/root/run" &&
		mount --bind /share "$copy/root/share" &&
		chroot "$copy/root" bash -e /lab/setup "$1"
}

if (($#)); then
	set +e
	ln -sfn "$PWD" /run/folder
	judge_test /run/folder "$1"
	echo "$verdict" >/run/verdict
	exit
fi

picked=$(/share/pick "$(</share/extent)" noxs . /lab/setup)
set +e
failed=0
while read -r _ name; do
	started=$SECONDS
	echo BROKEN >/run/verdict
	if [[ $name != test_in_a_copy_* ]]; then
		bash -e /lab/setup "$name"
	else
		in_a_copy "$name"
	fi >/run/output 2>&1 </dev/null
	verdict=$(</run/verdict)
	printf '%-7s before-boot.sh: %s (%d s)\n' "$verdict" "${name#*_}" $((SECONDS - started))
	if [[ $verdict != ok ]]; then
		tail -n 40 /run/output | sed 's/^/        /'
		failed=1
	fi
done <<<"$picked"
((!failed))
