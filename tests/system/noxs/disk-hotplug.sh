# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a bad disk cost a domain, or a race gave a guest another's loop device.

# with_disk NAME TARGET ACCESS [ARGUMENT...]
with_disk() {
	chaos create "$NOOP" "name=$1" "disk=vdev=xvda,access=$3,target=$2" "${@:4}"
}

test_loop_devices_are_claimed_without_a_race() {
	local i

	truncate -s 1M guest-{1..6} other-{1..6}
	for i in {1..6}; do
		with_disk "g$i" "guest-$i" rw &
		losetup --find --show "other-$i" >>devices &
	done
	wait
	same "$(losetup --noheadings --output BACK-FILE | sort -u | wc -l)" 12
	xargs losetup --detach <devices
}

test_bad_disk() {
	local before

	touch empty
	truncate -s 1M disk
	before=$(next_domid)
	refused 'a: cannot open disk "absent": No such file' with_disk a absent rw
	refused "neither a file nor a block device" with_disk a /dev/null rw
	refused "neither a file nor a block device" with_disk a /tmp ro
	refused "smaller than one sector" with_disk a empty rw
	same "$(next_domid)" $((before + 1))
	refused "in use" chaos create "$NOOP" 'disk=["disk,raw,xvda,rw", "disk,raw,xvdb,rw"]'
	host_is_clean
}
