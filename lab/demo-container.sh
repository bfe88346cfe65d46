#!/bin/bash
# SPDX-License-Identifier: BSD-2-Clause
# What `make run-container` shows, in Dom0.
set -euo pipefail

show() {
	echo
	echo "# $*"
	"$@"
}

# The lab reaches no registry, so this makes an image of Dom0's BusyBox.
cd "$(mktemp -d)"
mkdir -p root/bin
cp /usr/bin/busybox root/bin
chroot root /bin/busybox --install -s /bin
tar -C root -cf root.tar .
umoci init --layout busybox
umoci new --image busybox:latest
umoci raw add-layer --image busybox:latest root.tar

show chaos image import busybox busybox
show chaos run --rm busybox uname -sr
show chaos run -d --name box -m 64m busybox sleep 9999
show chaos exec box ps
show chaos list
