# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if 100 guests could not serve at once, or if anything of theirs outlived them.

# round BEFORE: 100 guests answer, and then they go.
round() {
	local before=$1

	same "$(crowd "$DAYTIME" 100 | grep -cE ' [0-9]{4}-[0-9]{2}-[0-9]{2} ')" 100
	same "$(chaos list --json | jq 'map(select(.name | startswith("crowd-"))) | length')" 100
	# The counts do move, so their coming back means something.
	(($(grants_in_use) >= ${before##* } + 200))
	(($(census channels) > 300))

	chaos destroy crowd-{1..50}
	chaos shutdown -a -w
	eventually host_is_clean
	eventually resources_are "$before"
}

test_100_guests_answer_and_leave_nothing() {
	local before free

	before=$(resources)
	free=$(census free-pages)

	# Xen grows Dom0's own grant, mapping and event tables on first use, and keeps them.
	# A leak of a page a guest would still show here, and any leak shows in the second round.
	round "$before"
	eventually free_pages_are_at_least $((free - 64))
	free=$(census free-pages)
	round "$before"
	eventually free_pages_are_at_least "$free"
}
