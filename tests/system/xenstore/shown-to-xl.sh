# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if xl did not see a noxs guest, took its name, or saw one that has gone.

# xl_shows NAME...: beside Domain-0, in the order of their ids.
xl_shows() {
	same "$(xl list | awk 'NR > 2 { print $1 }' | xargs)" "$*"
}

# is_named ID NAME
is_named() {
	same "$(xenstore-read "/local/domain/$1/name")" "$2"
}

test_xl_sees_a_noxs_guest_and_cannot_take_its_name() {
	local id

	chaos pool add "$NOOP" 1
	probe p ready --wait
	id=$(field p id)
	eventually xl_shows "(null)" p
	contains "$(xentop -b -i 1)" " p "
	fails 3 xl create -q "$NOOP" 'name="p"' 2>said
	contains "$(<said)" 'Domain with name "p" already exists'

	chaos rename p q
	eventually is_named "$id" q
	timeout "$PATIENCE" xl reboot q
	eventually has_new_id q "$id"
	eventually is_named "$(field q id)" q
	timeout "$PATIENCE" xl shutdown -w q
	eventually is_gone q
}

# Only in test-all.

test_xl_cannot_take_the_name_of_a_guest_that_has_just_been_made() {
	chaos create "$NOOP"
	fails 3 xl create -q "$NOOP" 2>said
	contains "$(<said)" 'Domain with name "noop" already exists'
}

test_xl_destroys_a_noxs_guest() {
	chaos create --wait "$DAYTIME"
	eventually xl_shows daytime
	xl destroy daytime
	eventually host_is_clean
}

test_names_keep_up_without_chaosd() {
	local gone

	probe gone ready
	gone=$(field gone id)
	eventually is_named "$gone" gone
	daemon stop chaosd
	probe a ready
	chaos rename a b
	xl_shows gone b
	chaos destroy b
	same "$(xenstore-list /local/domain | xargs)" "0 $gone"

	# A chaosd that is killed never hears of this end.
	daemon start chaosd
	kill -STOP "$(</run/chaosd.pid)"
	chaos destroy gone
	daemon kill chaosd
	is_named "$gone" gone
	daemon start chaosd
	eventually xenstore_is_clean
}

test_names_of_a_burst_come_and_go() {
	local names=(g{1..70}) name

	for name in "${names[@]}"; do
		chaos create "$NOOP" "name=$name"
	done
	eventually xl_shows "${names[@]}"
	# xendomains saves and stops only what this lists.
	same "$(xl list -l 2>/dev/null | jq -c 'map(.domid)')" "[0]"
	chaos destroy "${names[@]:2}"
	timeout "$PATIENCE" xl shutdown -a -w
	eventually host_is_clean
}

test_request_that_xl_gave_up_on_is_not_carried_out() {
	local id

	chaos pool add "$NOOP" 1
	id=$(xl list | awk 'END { print $2 }')
	xenstore-write "/local/domain/$id/control/shutdown" poweroff
	chaos create --wait "$NOOP"
	eventually is_named "$id" noop
	# This is written after any request was looked at.
	chaos rename noop later
	eventually is_named "$id" later
	has later phase running
}

shown_count_is() {
	same "$(tr -d '\0' </run/chaos/mirrored | wc -c)" "$1"
}

test_xenstored_is_told_of_1024_guests_at_most() {
	local last

	creates -p 0 -k 0 many 1025 "$NOOP" >/dev/null
	eventually shown_count_is 1024
	last=$(field bench-1024 id)
	fails 1 xenstore-read "/local/domain/$last/name"
	chaos destroy bench-0
	eventually xenstore-exists "/local/domain/$last/name"
	eventually shown_count_is 1024
}
