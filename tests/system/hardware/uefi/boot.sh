# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if the packages worked only on a server with a BIOS.

# Only in test-all.

test_grub_boots_our_xen_and_a_guest_answers() {
	[[ -d /sys/firmware/efi ]]
	contains "$(</sys/hypervisor/version/extra)" +noxs
	same "$(nproc)" 2
	chaos doctor
	chaos create --wait "$DAYTIME"
	has daytime store noxs
	tells_the_time 198.18.0.2
}
