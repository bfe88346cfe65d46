#!/bin/bash
# SPDX-License-Identifier: BSD-2-Clause
# What `make run` shows, in Dom0.
set -euo pipefail

readonly CONFIG=/usr/share/chaos/examples/daytime.cfg

show() {
	echo
	echo "# $*"
	"$@"
}

if pgrep xenstored; then
	echo "xenstored is running" >&2
	exit 1
fi
echo "Xen $(</sys/hypervisor/version/major).$(</sys/hypervisor/version/minor) is up, with no xenstored."

create() {
	local result microseconds

	echo
	echo "# chaos create $CONFIG"
	result=$(first-answer xenbr0 198.18.0.2 chaos create $CONFIG)
	microseconds=${result%% *}
	echo "198.18.0.2 port 13 answered: ${result#* }"
	printf '%d.%d ms from the start of the command to that answer\n' \
		$((microseconds / 1000)) $((microseconds % 1000 / 100))
}

show chaos pool add $CONFIG 4
create
echo "(That includes QEMU translating code that it had not run before. Once more:)"
show chaos destroy daytime
sleep 0.5 # for the pool to refill
create
echo "(This is real time under emulation, which is far slower than hardware. See make bench.)"

show chaos list
show chaos pool list
show chaos logs daytime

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
show chaos run --rm -m 64m busybox uname -sr
show chaos run -d --name box -m 64m busybox sleep 9999
show chaos exec box ps
