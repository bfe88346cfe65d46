# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if managed networks needed a step after the install, did not work from inside
# xendevd's sandbox, or were lost in a reboot.

test_the_default_network_works_after_the_install() {
	daytime_on a network=default 'ports=["1313:13"]'
	tells_the_time "$(address_of a)"
	contains "$(cat </dev/tcp/127.0.0.1/1313)" -
}

# Only in test-all.

before_reboot_a_guest_is_on_a_network_of_its_own() {
	chaos net add kept 10.7.0.0/24 fd00:7::/64
	daytime_on on-kept network=kept
	address_of on-kept >/root/kept-address
}

after_reboot_the_network_is_back_and_the_guest_has_its_address() {
	same "$(</root/kept-address)" "$(address_of on-kept)"
	tells_the_time "$(</root/kept-address)"
}
