# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if anything of ours mistook Debian's unpatched Xen for a noxs host.

test_noxs_is_refused_by_name() {
	refused "Function not implemented" device-page read 0
	fails 1 modprobe noxs
	contains "$(dmesg)" "built without the noxs patches"
	refused "hypervisor with the noxs patches" chaos create "$NOOP" store=noxs
	refused "conduits need noxs" chaos create "$NOOP" conduit_listen=db
	refused "conduits need noxs" call db 1000
	has Domain-0 id 0
}

# Only in test-all.
test_daytime_falls_back_to_xenstore() {
	xl create -q "$DAYTIME"
	eventually ping -q -c 1 -w "$PATIENCE" 198.18.0.2
	tells_the_time 198.18.0.2
	timeout "$PATIENCE" xl shutdown -w daytime
}
