# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if chaos and xl saw a host with three kinds of guests differently.

# Only in test-all.

# lists_agree VERB: xl knows no name for a noxs guest, and Dom0 runs meanwhile.
lists_agree() {
	local blot='/^Domain-0/s/ +[0-9]+\.[0-9]/ TIME/; s/^\(null\)/direct/'

	same "$(chaos "$1" | sed -E "$blot")" "$(xl "$1" | sed -E "$blot")"
}

test_all_three_kinds_are_listed_as_xl_lists_them() {
	probe direct ready -p
	probe stored ready -p store=xenstore
	xl create -qp "$NOOP"
	same "$(chaos list --json | jq -c 'map([.name, .store])')" \
		'[["Domain-0",null],["direct","noxs"],["stored","xenstore"],["noop",null]]'
	lists_agree list
	lists_agree vcpu-list
	same "$(chaos info)" "$(xl info)"
	same "$(chaos domid noop) $(chaos domid stored)" "$(xl domid noop) $(xl domid stored)"
	same "$(chaos uptime --json | jq -c 'map(.uptime_ms < 600000)[1:]')" "[true,true,true]"
	same "$(chaos doctor --json | jq -c 'map(select(.verdict != "ok").subject)')" '["next-boot","units"]'
}
