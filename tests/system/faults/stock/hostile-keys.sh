# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if what a guest writes to XenStore could confuse chaos, or outlive a destroy.

# Only in test-all.

# shellcheck source=tests/system/hostile.sh
. /share/hostile.sh

test_garbage_in_xenstore() {
	guard
	hostile xenstore
	eventually is_past_round 1
	chaos network-list --json hostile | jq -e 'length == 1'
	chaos block-list --json hostile | jq -e 'length == 2'
	endure "$(scale 2 100)"
	((total > 0))
	unharmed
}
