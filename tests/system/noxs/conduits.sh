# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a conduit changed a byte, reached a name that the config does not list, or
# stayed open after its peer had gone.

# shellcheck source=tests/system/talker.sh
. /share/talker.sh

test_two_guests_exchange_10_mb_and_a_third_is_refused() {
	local before

	before=$(resources)
	daemon stop chaosd
	talker server echo=db conduit_listen=db
	talker client "call=db bytes=10000000" conduit_connect=db
	talker third "call=db bytes=1" conduit_connect=other
	talker unlisted "call=db bytes=1"
	daemon start chaosd
	eventually logged client "10000000 bytes came back intact"
	eventually logged third "call: denied"
	eventually logged unlisted "call: denied"
	same "$(call db 60000 3000000)" $'open\n3000000 bytes came back intact'
	chaos destroy server client third unlisted
	eventually resources_are "$before"
}

test_a_name_has_one_listener_whose_config_lists_it() {
	refused 'conduit "db": no guest listens on it' call db 1000
	refused "a conduit's name is 1 to 31" call 'd b' 1000
	talker lonely call=db conduit_connect=db
	eventually logged lonely "call: refused"
	talker impostor echo=db conduit_listen=other conduit_connect=db
	eventually logged impostor "accept: denied"
	refused "no guest took the call within 200 ms" call other 200
	refused 'another guest listens on conduit "other"' talker twin "" conduit_listen=other
	is_gone twin
}

test_the_last_bytes_come_before_the_end_of_each_of_many_calls() {
	talker server greet=hello conduit_listen=hello
	for _ in {1..6}; do
		same "$(call hello 60000)" $'open\nhello\nend'
	done
}

test_a_peers_death_reads_as_the_end() {
	local caller

	talker server echo=db conduit_listen=db on_poweroff=preserve
	talker client call=db conduit_connect=db
	call db 60000 >said &
	caller=$!
	eventually grep -q open said
	eventually logged client "call: open"
	chaos shutdown server
	wait $caller
	same "$(<said)" $'open\nend'
	eventually logged client "it is ended"

	chaos destroy server client
	talker server echo=db conduit_listen=db
	talker client call=db conduit_connect=db
	eventually logged client "call: open"
	chaos destroy server
	eventually logged client "it is ended"
	# Its peer holds nothing of it.
	same "$(census domains)" 2
}

# Only in test-all.
test_streams_stay_with_the_parent_of_a_fork() {
	talker server echo=db conduit_listen=db
	talker client call=db conduit_connect=db
	eventually logged client "call: open"
	chaos fork --wait client child
	eventually logged child "it is ended"
	chaos fork --wait server second
	eventually logged second "accept: denied"
	echoes db
	lacks "$(chaos logs client)" ended
}

test_guest_that_suspends_unasked_ends_its_streams() {
	talker server faint=db conduit_listen=db on_crash=preserve
	same "$(timeout "$PATIENCE" call db 60000)" $'open\nhello\nend'
}

test_impossible_indices_end_the_stream() {
	talker server garble=db conduit_listen=db
	talker client "call=db bytes=100000" conduit_connect=db
	eventually logged client "0 bytes came back intact, and it is ended"
	fails 1 call db 60000 2>said
	contains "$(<said)" "Protocol error"
}

# Only in test-all.
test_a_checkpoint_keeps_a_stream_and_a_restore_ends_it() {
	talker server echo=db conduit_listen=db
	talker client "call=db bytes=4000000000" conduit_connect=db
	eventually logged client "call: open"
	chaos save -c server state
	chaos save -c client state
	lacks "$(chaos logs client)" ended
	chaos save client state
	chaos restore state
	eventually logged client "it is ended"
	chaos save server state
	refused "no guest listens" call db 1000
	chaos restore state
	echoes db
	chaos reboot -w server
	eventually echoes db
}
