# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a peer chose what program a host runs, or if a guest that it sent could not reboot.

# Only in test-all.

# shellcheck source=tests/system/peer/shared/two-hosts.sh
. /share/two-hosts.sh
# shellcheck source=tests/system/booting.sh
. /share/booting.sh

test_arrival_needs_a_listed_bootloader_and_reboots_through_it() {
	make_boot_disk /share/boot-disk "$GUESTS/probe" "first ready"
	boot_config /share/boot-disk
	chaos create --wait g.cfg type=pvh
	refused "bootloader \"pygrub\" is not in chaosd.conf's incoming_bootloaders" chaos migrate g peer
	on_peer configure 'incoming_bootloaders = [ "pygrub" ]'
	chaos migrate g peer
	on peer chaos reboot g
	slowly on_peer logged g "cmdline: first ready"
}
