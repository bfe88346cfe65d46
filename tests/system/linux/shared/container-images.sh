# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# Small container images, made in Dom0.

# It is made once in a boot, as each process that Dom0 starts takes time.
BUSYBOX_LAYOUT=/tmp/busybox-layout

make_busybox_layout() {
	local root=$BUSYBOX_LAYOUT.root

	rm -rf $root $BUSYBOX_LAYOUT.part
	mkdir -p $root/{bin,etc,home/app,root,tmp}
	cp /usr/bin/busybox $root/bin
	chroot $root /bin/busybox --install -s /bin
	printf '%s\n' root:x:0:0:root:/root:/bin/sh app:x:1000:1000:app:/home/app:/bin/sh >$root/etc/passwd
	printf '%s\n' root:x:0: staff:x:50:app app:x:1000: >$root/etc/group
	chown 1000:1000 $root/home/app
	chmod 1777 $root/tmp
	tar -C $root --numeric-owner -cf $root.tar .
	umoci init --layout $BUSYBOX_LAYOUT.part
	umoci new --image $BUSYBOX_LAYOUT.part:image
	umoci raw add-layer --image $BUSYBOX_LAYOUT.part:image $root.tar
	mv $BUSYBOX_LAYOUT.part $BUSYBOX_LAYOUT
	rm -r $root $root.tar
}

# make_busybox_directory DIRECTORY [UMOCI-CONFIG-OPTION...]: an OCI layout, with the tag "image".
# It has BusyBox in /bin, and the user app (1000), who is also in the group staff (50).
make_busybox_directory() {
	[[ -d $BUSYBOX_LAYOUT ]] || make_busybox_layout
	cp -R $BUSYBOX_LAYOUT "$1"
	(($# == 1)) || umoci config --image "$1:image" "${@:2}"
}

# make_busybox_image NAME [UMOCI-CONFIG-OPTION...]: import such an image. Without options it has no
# command and no environment.
make_busybox_image() {
	local layout=/tmp/busybox-image.$BASHPID

	rm -rf $layout
	make_busybox_directory $layout "${@:2}"
	chaos image import $layout "$1"
	rm -r $layout
}

# print_shell_archive JSON-TAGS: an image of this host's shell, as `docker save` writes it. It needs
# neither BusyBox nor umoci, which a server lacks.
print_shell_archive() {
	local digest

	mkdir root
	cp -L --parents /bin/{sh,sleep,sync} /lib64/ld-linux-x86-64.so.2 /lib/x86_64-linux-gnu/libc.so.6 root
	tar -C root -cf layer.tar .
	digest=$(sha256sum <layer.tar)
	printf '{"architecture":"amd64","os":"linux","config":{"Cmd":["/bin/sh"]},"rootfs":{"type":"layers","diff_ids":["sha256:%s"]}}' \
		"${digest%% *}" >config.json
	echo "[{\"Config\":\"config.json\",\"Layers\":[\"layer.tar\"],\"RepoTags\":[$1]}]" >manifest.json
	tar -c manifest.json config.json layer.tar
}
