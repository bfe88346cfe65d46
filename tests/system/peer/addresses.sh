# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a migration gave a host two guests with one address, or left chaos-wake to
# start a second guest.

# shellcheck source=tests/system/peer/shared/two-hosts.sh
. /share/two-hosts.sh
# shellcheck source=tests/system/waking.sh
. /share/waking.sh

test_a_guest_whose_address_is_taken_there_stays() {
	local vif=vif=mac=00:16:3e:00:00:42

	on peer chaos create -p "$DAYTIME" $vif
	chaos create --wait "$DAYTIME" name=mover $vif
	refused 'is in use on xenbr0 by guest "daytime"' chaos migrate -s on mover peer
	is mover running
}

# Only in test-all.
test_a_service_that_has_moved_is_not_started_again() {
	service web 198.18.1.1 daytime
	wake_start --idle 1000
	tells_the_time 198.18.1.1
	chaos migrate -s on web peer
	tells_the_time 198.18.1.1
	wake_stop "web: has moved to another host"
	wake_start --idle 1000
	answers_with NOERROR web.lab.test
	tells_the_time 198.18.1.1
	is web absent

	on peer chaos migrate -s on web lab
	eventually test ! -e saves/web.moved
	chaos destroy web
	tells_the_time 198.18.1.1
	is web running
	wake_stop
}
