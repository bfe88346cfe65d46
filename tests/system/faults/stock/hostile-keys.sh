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

# netback allows each queue the whole rate.
test_a_vif_with_a_rate_gets_no_second_queue() {
	local parameter=/sys/module/xen_netback/parameters/max_queues bystander=0 id pooled

	# shellcheck disable=SC2064 # The variable is gone by then.
	trap "echo $(<$parameter) >$parameter" EXIT
	echo 2 >$parameter
	for pooled in null image; do
		hostile xenstore-queues 'vif=["rate=1Mb/s", ""]'
		has hostile shell $pooled
		id=$(field hostile id)
		# The vif without a rate shows that the handshake is good, and is served second.
		eventually pgrep "^vif$id.1-q1"
		fails 1 pgrep "^vif$id.0-q"
		chaos destroy hostile
		chaos pool add "$NOOP" 1 kernel="$GUESTS/hostile" memory=4 'vif=["", ""]'
	done
}
