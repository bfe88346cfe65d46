# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if Debian's Xen units failed, or lost guests to chaos-guests, once chaos has
# xl's name.

# Only in test-all.

test_debians_units_save_and_restore_guests_through_chaos() {
	trap 'give_xl_its_name_back; systemctl start xendomains chaos-guests' EXIT
	stand_in_for_xl
	contains "$(systemctl show --property=After xendomains)" chaosd.service
	keeper
	keeper_answers 1 0

	# As at a shutdown, and at the next boot.
	systemctl stop chaos-guests xendomains xen
	is_gone keeper
	[[ -s /var/lib/xen/save/keeper ]]
	systemctl start xen xendomains chaos-guests
	systemctl status xen xendomains
	keeper_answers 2 1
}
