# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a guest that came from xl went on booting the kernel that xl had found.

# Only in test-all.

# shellcheck source=tests/system/booting.sh
. /share/booting.sh

test_adopted_guest_reboots_through_its_bootloader() {
	make_boot_disk disk "$GUESTS/probe-pv" "first ready"
	boot_config "$PWD/disk"
	xl create -q g.cfg "extra='more'"
	chaos adopt g
	update_kernel disk "$GUESTS/probe-pv" "updated ready"
	chaos reboot g
	slowly logged g "cmdline: updated ready more"
}
