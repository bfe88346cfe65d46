# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# Hotplug scripts that note each run in /tmp/runs, as "NAME ACTION DOMID".

# make_script NAME [COMMANDS]: in Xen's folder. The commands come after the note.
make_script() {
	mkdir -p /etc/xen/scripts
	cat >"/etc/xen/scripts/$1" <<-END
		#!/bin/sh
		domid=\${XENBUS_PATH#backend/*/}
		echo "$1 \$1 \${domid%/*}" >>/tmp/runs
		${2-}
	END
	chmod +x "/etc/xen/scripts/$1"
	: >/tmp/runs
}

# vif-site puts a vif on xenbr0. The target of block-site is a file, and it fails to remove its
# loop device while anyone has that open, as DRBD does.
# shellcheck disable=SC2016,SC2120
make_site_scripts() {
	make_script vif-site '[ $1 = offline ] || ip link set $vif master xenbr0 up'
	make_script "${1:-block-site}" 'set -e
		if [ $1 = add ]; then
			node=$(losetup --find --show "$(xenstore-read $XENBUS_PATH/params)")
			xenstore-write $XENBUS_PATH/node $node $XENBUS_PATH/physical-device $(stat -c %t:%T $node)
		else
			node=$(xenstore-read $XENBUS_PATH/node)
			losetup --detach $node
			[ ! -e /sys/block/${node#/dev/}/loop ] || echo "$node is busy" >>/tmp/runs
		fi'
}

# runs_were LINE...: these and no others since the last call that succeeded.
runs_were() {
	local IFS=$'\n'

	same "$(</tmp/runs)" "$*" && : >/tmp/runs
}
