# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# libchaos/examples/fleet.c. It would be wrong for it to miss a guest's event, or to leave a guest behind.

test_the_example_hears_each_guest_get_ready() {
	local said name

	said=$(fleet "$NOOP")
	for name in fleet-{0..7}; do
		contains "$said" "$name created"
		contains "$said" "$name ready"
	done
	eventually host_is_clean

	chaos create "$NOOP" name=fleet-3
	contains "$(fails 1 fleet "$NOOP" 2>&1)" 'fleet-3: a guest with this name already exists'
	chaos destroy fleet-3
	eventually host_is_clean
}
