# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# A container's root with one program.

# make_root DIRECTORY PROGRAM: it needs only the C library, and goes to /bin. DIRECTORY.tar has the same.
make_root() {
	mkdir -p "$1/bin"
	cp "$2" "$1/bin"
	cp -L --parents /lib64/ld-linux-x86-64.so.2 /lib/x86_64-linux-gnu/libc.so.6 "$1"
	tar -C "$1" -cf "$1.tar" .
}

# import_root DIRECTORY: as chaos's image "chaos-bench".
import_root() {
	umoci init --layout "$1.layout"
	umoci new --image "$1.layout:image"
	umoci raw add-layer --image "$1.layout:image" "$1.tar"
	chaos image import "$1.layout" chaos-bench >&2
}
