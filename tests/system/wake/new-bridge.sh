# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a sleeping service could not be woken once its bridge has been made again.

# shellcheck source=tests/system/waking.sh
. /share/waking.sh

add_bridge() {
	ip link add other up type bridge forward_delay 0
	ip address add 198.19.1.1/16 dev other
}

tap_is_back() {
	bridge fdb show br other | grep -q 'wake0 .*sticky'
}

test_sleeper_wakes_on_a_bridge_that_is_made_again() {
	add_bridge
	VIF_OPTIONS=,bridge=other service clock 198.19.1.2 daytime
	# shellcheck disable=SC2119 # It needs no option.
	wake_start
	ip link delete other
	add_bridge
	eventually tap_is_back
	tells_the_time 198.19.1.2
	wake_stop "back on bridge other"
}
