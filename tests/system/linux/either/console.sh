# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a guest depended on a daemon to run. On XenStore, Linux spins on a full ring.

# Only in test-all.

# shellcheck source=tests/system/linux/shared/live-guest.sh
. /share/live-guest.sh

test_guest_that_prints_runs_on_without_the_daemons() {
	start_live_guest pvh
	daemon stop chaosd xendevd
	in_guest 'seq 3000 | sed "s/^/line /" >/dev/console'
	ping -q -c 1 -w "$PATIENCE" "$GUEST_ADDRESS"
	eventually logged g "line 3000"
	chaos logs g | tr -d '\r' | sed -n 's/^line \([0-9]*\).*/\1/p' | cmp - <(seq 3000)
}
