# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a copy kept its image's lease, or if its writes were lost without a word.

# Only in test-all.

# shellcheck source=tests/system/linux/shared/live-guest.sh
. /share/live-guest.sh

# shellcheck disable=SC2016 # The guest expands these.
test_copy_has_its_own_lease_before_its_hook_runs() {
	local range=198.18.1.1,198.18.1.9,255.255.0.0 GUEST_ADDRESS=198.18.1.2
	local hook='h=/etc/tinyx/on-copy; mkdir -p /etc/tinyx;'

	hook+=" printf '%s\\n' '#!/bin/sh' 'ifconfig eth0 >/seen' >\$h; chmod +x \$h;"
	env -C /share/linux/dnsmasq chaos create --wait vm.cfg \
		"extra+=tinyx.run=\"dnsmasq --no-resolv --no-ping --dhcp-sequential-ip --dhcp-range=$range\""
	bake_live_guest memory=40 "extra+=ip=dhcp tinyx.run=\"$hook exec nc -ll -p 23 -e /bin/sh\""
	chaos create --wait copy.cfg
	connect_to_guest
	contains "$(in_guest 'cat /seen')" "addr:$GUEST_ADDRESS "
	guest_says 'grep -l "^/.tinyx/udhcpc" /proc/[0-9]*/cmdline | wc -l' 1
	chaos destroy g

	GUEST_ADDRESS=198.18.2.1
	chaos create --wait copy.cfg "extra=ip=$GUEST_ADDRESS/16 gw=198.18.0.1 dns=192.0.2.53"
	connect_to_guest
	guest_says 'cat /etc/resolv.conf' "nameserver 192.0.2.53"
	guest_says 'route -n | grep ^0.0.0.0 | tr -s " " | cut -d " " -f 2' 198.18.0.1
	guest_says 'grep -l "^/.tinyx/udhcpc" /proc/[0-9]*/cmdline | wc -l' 0
}

layers_are_empty() {
	same "$(df --output=used /var/lib/chaos/layers | tail -n 1 | xargs)" 0
}

test_full_file_system_loses_no_write_of_a_copy() {
	head -c 1M /dev/urandom >disk
	bake_live_guest memory=40 disk=disk,raw,xvda,rw
	mount --mkdir=0700 -t tmpfs -o size=8m,mode=700 layers /var/lib/chaos/layers
	trap 'umount --lazy /var/lib/chaos/layers' EXIT
	chaos create --wait copy.cfg name=reader extra=ip=198.18.2.1/16
	chaos create --wait copy.cfg
	fails 1 cp /dev/zero /var/lib/chaos/layers/filler
	connect_to_guest
	in_guest 'dd if=/dev/zero of=/dev/xvda bs=64k count=16 conv=fsync'
	guest_says 'dd if=/dev/xvda bs=64k iflag=direct 2>/dev/null | md5sum' "$(head -c 1M /dev/zero | md5sum)"

	GUEST_ADDRESS=198.18.2.1 connect_to_guest
	guest_says 'md5sum </dev/xvda' "$(md5sum <disk)"
	chaos destroy g reader
	rm /var/lib/chaos/layers/filler
	eventually layers_are_empty
}
