# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if an idle guest stayed, a busy one went, or going to sleep lost a packet.

# shellcheck source=tests/system/waking.sh
. /share/waking.sh

# The gaps grow through the time in which it finds the guest idle and puts it to sleep.
loses_no_packet() {
	service web 198.18.1.1 daytime
	wake_start --idle 1 --sleep "$1"
	same "$(pings 198.18.1.1 1 24 1100000 14000)" "24 answered"
	wake_stop
	(($(metric sleeps) >= 3 && $(metric sleeps) < 23))
	counted dropped_frames 0
}

test_destroying_loses_no_packet() {
	loses_no_packet destroy
}

# Only in test-all.
test_pausing_loses_no_packet() {
	loses_no_packet pause
}

# Only in test-all.
test_saving_loses_no_packet() {
	loses_no_packet save
}

# A wait for a record is a series of tries.
wake_is_waiting_for_a_lock() {
	local calls

	calls=$(timeout 1 strace -f -qq -e trace=flock -p "$(pgrep -d , -x chaos-wake)" 2>&1) || true
	contains "$calls" EAGAIN
}

# Only in test-all.
# Whoever changes a guest locks its record, so holding that lock stops a destroy half way.
test_a_packet_that_arrives_during_the_destroy_starts_it_again() {
	local id lock pinger

	service web 198.18.1.1 daytime
	wake_start --idle 2
	tells_the_time 198.18.1.1
	id=$(field web id)
	exec {lock}</run/chaos/names/web
	flock $lock
	eventually wake_is_waiting_for_a_lock
	pings 198.18.1.1 1 1 0 >said {lock}<&- &
	pinger=$!
	sleep 1
	same "$(<said)" ""
	exec {lock}<&-
	wait $pinger
	same "$(<said)" "1 answered"
	(($(field web id) > id))
	wake_stop
}

# Only in test-all.
test_traffic_keeps_a_guest_awake_and_broadcasts_do_not() {
	local noise

	service busy 198.18.1.1 daytime
	service quiet 198.18.1.2 daytime
	wake_start --idle 2
	same "$(pings 198.18.1.1 2 2 0)" "2 answered"
	pings 198.18.9.1 60 60 250000 >/dev/null &
	noise=$!
	same "$(pings 198.18.1.1 1 24 500000)" "24 answered"
	is_gone quiet
	kill $noise
	wake_stop
	counted starts 2
}

# keeps_its_connection ACTION CHECK...
keeps_its_connection() {
	local line connection

	service web 198.18.1.1 daytime "kernel = '$GUESTS/keeper'"
	wake_start --idle 1 --sleep "$1"
	exec {connection}<>/dev/tcp/198.18.1.1/7
	echo >&$connection
	read -r -t "$PATIENCE" -u $connection line
	eventually "${@:2}"
	wake_stop
	# More broadcasts than its ring holds, and for longer than netback waits for a guest.
	[[ $1 != pause ]] || pings 198.18.9.1 40 40 1500000 >/dev/null
	wake_start --idle 1000 --sleep "$1"
	"${@:2}"
	echo >&$connection
	read -r -t "$PATIENCE" -u $connection line
	[[ $line == "2 "*" intact" ]]
	[[ ! -e saves/web.save ]]
	wake_stop
}

# Only in test-all.
test_a_paused_guest_keeps_its_connection() {
	keeps_its_connection pause has web state paused
}

test_a_saved_guest_keeps_its_connection() {
	keeps_its_connection save is_gone web
}

test_a_save_that_no_longer_fits_its_config_is_kept() {
	service web 198.18.1.1 daytime
	wake_start --idle 1 --sleep save
	tells_the_time 198.18.1.1
	eventually counted sleeps 1
	wake_stop
	service web 198.18.1.2 daytime
	wake_start
	answers_with SERVFAIL web.lab.test
	wake_stop "was saved without the MAC address 06:00:c6:12:01:02: remove it"
	is_gone web
	test -s saves/web.save
}
