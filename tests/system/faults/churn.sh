# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if each guest left a little behind, or one were taken for the last with its id.

# shellcheck source=tests/system/guard.sh
. /share/guard.sh

LAST_ID=32751

# The journal of events has a cap of its own.
journal_kib() {
	echo $(($(stat -c %b /run/chaos/events) / 2))
}

# The cached inodes of devices that have gone pin memory that does not count as a cache.
settle() {
	eventually pool_is_full
	echo 2 >/proc/sys/vm/drop_caches
	sleep 1
}

test_many_guests_come_and_go() {
	local each before

	each=$(scale 10 2500)
	guard
	chaos pool add "$NOOP" 2 'vif=["isolated=1"]'
	# These fill the caches. ASan's take several MiB of each daemon, and longer to fill.
	[[ ! -d /share/address ]] || churn 2 40 "$NOOP" 'vif=["isolated=1"]' >/dev/null
	churn 2 $((each / 5)) "$NOOP" 'vif=["isolated=1"]' >ids
	settle
	before=$(($(dom0_kib) - $(journal_kib)))
	churn 2 $((each - each / 5)) "$NOOP" 'vif=["isolated=1"]' >>ids
	same "$(wc -l <ids)" $((2 * each))
	settle
	dom0_is_near $((before + $(journal_kib)))
	chaos pool remove "$NOOP" 'vif=["isolated=1"]'
	unharmed
}

# Only in test-all.
test_domain_ids_wrap() {
	local id last

	guard
	skip-ids 3
	# What the module and chaosd know of this id must not pass to its next domain.
	chaos create --wait "${SUBJECT[@]}"
	id=$(field subject id)
	chaos shutdown --wait subject
	eventually is_gone subject

	skip-ids $((LAST_ID - id - 2))
	churn 1 3 "$NOOP" 'vif=[""]' >ids
	same "$(head -n 2 ids)" "$((LAST_ID - 1)) 0"$'\n'"$LAST_ID 0"
	last=$(tail -n 1 ids | cut -d ' ' -f 1)
	((last <= 2 && last != bystander))
	skip-ids $((id - last - 1 - (last < bystander)))
	refused "did not" probe late "" --wait --timeout 1
	[[ ! -e /run/chaos/names/late ]] || chaos destroy late
	same "$(next_domid)" $((id + 1))
	unharmed
}
