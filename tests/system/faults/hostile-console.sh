# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a guest's console could fill Dom0, or keep chaosd from the other guests.

# Only in test-all.

# shellcheck source=tests/system/hostile.sh
. /share/hostile.sh

test_console_floods_and_bad_indices() {
	guard
	survives flood 4 200 'vif=[]' 'disk=[]'
	(($(cat /var/log/chaos/hostile* | wc -c) <= 1024 * 1024))
	# A round is 300 ms of chaosd's budget, and a tick more at each end.
	((total / round < 600000))
	survives indices 3 100 'vif=[]' 'disk=[]'
	unharmed
}
