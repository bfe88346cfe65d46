# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a copy to or from a guest's memory went astray, or past its end.

test_guest_memory_is_copied_within_its_bounds() {
	chaos create -p "$NOOP" memory=4
	memory-copy noop 0x100123 2500000
	memory-copy noop $((4 * 1024 * 1024 - 1)) 1
	refused "not all in the guest's memory" memory-copy noop $((4 * 1024 * 1024 - 1)) 2
	refused "not all in the guest's memory" memory-copy noop 0xffffffffffffffff 2
	pv_probe p "" -p
	refused "PV guest" memory-copy p 0 1
}
