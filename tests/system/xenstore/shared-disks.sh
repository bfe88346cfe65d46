# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if guests could write to one disk because their stores differ.

# Only in test-all.

# from_store STORE NAME TARGET ACCESS
from_store() {
	chaos create "$NOOP" "store=$1" "name=$2" "disk=$3,raw,xvda,$4"
}

test_block_device_is_shared_across_stores_only_by_readers() {
	local device first=noxs second=xenstore

	truncate -s 1M disk
	device=$(losetup --find --show disk)
	for _ in 1 2; do
		from_store $first a "$device" rw
		refused "in use" from_store $second b "$device" ro
		chaos destroy a
		from_store $first a "$device" ro
		refused "in use" from_store $second b "$device" rw
		from_store $second b "$device" ro
		chaos destroy a b
		first=xenstore second=noxs
	done
	losetup --detach "$device"
}
