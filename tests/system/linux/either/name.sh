# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a Linux guest had another's name, or could not look its own up.

# On stock Xen, only in test-all.

# shellcheck source=tests/system/linux/shared/live-guest.sh
. /share/live-guest.sh

is_called() {
	guest_says 'hostname; hostname -i; cat /etc/hostname' "$1"$'\n127.0.1.1\n'"$1"
}

test_booted_guest_has_its_name_or_the_one_it_is_given() {
	start_live_guest pvh "name=my #é"
	is_called my----
	chaos rename "my #é" g
	guest_says 'cat /sys/hypervisor/noxs/name' g
	chaos destroy g

	start_live_guest pv extra+=hostname=db1
	is_called db1
}
