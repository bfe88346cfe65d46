# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a client had to send anything twice to a sleeping service.

# shellcheck source=tests/system/waking.sh
. /share/waking.sh
# shellcheck source=tests/system/talker.sh
. /share/talker.sh

# gets_a_page_at_once EXAMPLE TEXT: by name and by address, each from a sleeping guest.
gets_a_page_at_once() {
	local capture segments

	service named 198.18.1.1 "$1"
	service unnamed 198.18.1.2 "$1"
	wake_start
	tcpdump -Z root -i xenbr0 -p --immediate-mode -Uw capture tcp 2>said &
	capture=$!
	eventually grep -q listening said
	contains "$(curl -sSf "$(ask +short named.lab.test)")" "$2"
	contains "$(curl -sSf 198.18.1.2)" "$2"
	nap 500
	kill $capture
	wait $capture
	segments=$(tcpdump -Z root -nSt -r capture 2>/dev/null | grep -o '^.*seq [0-9:]*')
	same "$(grep -c 'Flags \[S\]' <<<"$segments")" 2
	same "$(sort <<<"$segments" | uniq -d)" ""
	wake_stop
}

test_a_sleeping_httpd_serves_with_no_retransmission() {
	gets_a_page_at_once httpd "<html"
}

# Only in test-all.
test_a_sleeping_nginx_serves_with_no_retransmission() {
	gets_a_page_at_once tinyx-nginx nginx
}

test_a_sleeping_service_may_be_a_baked_copy() {
	chaos bake "$DAYTIME" clock
	service copy 198.18.1.1 daytime 'baked = "clock"'
	wake_start
	tells_the_time 198.18.1.1
	contains "$(chaos list -l copy)" '"baked": "clock"'
	wake_stop
}

# Only in test-all.
test_200_clients_10_ms_apart_each_wake_a_guest() {
	local i names

	for i in {1..200}; do
		VIF_OPTIONS=,isolated=1 service "s$i" "198.18.1.$i" daytime
	done
	chaos pool add services/s1.cfg 16
	wake_start --idle 8
	same "$(pings 198.18.1.1 200 200 10000)" "200 answered"
	names=(/run/chaos/names/*)
	same ${#names[@]} 200
	eventually counted sleeps 200
	names=(/run/chaos/names/*)
	same "${names[*]}" ""
	wake_stop
}

# Only in test-all.
test_what_arrives_during_a_boot_is_delivered_in_order_and_within_a_bound() {
	service few 198.18.1.1 tinyx-nginx
	service many 198.18.1.2 tinyx-nginx
	wake_start
	same "$(pings 198.18.1.1 1 40 1000)" "40 answered"
	eventually counted starts 1
	counted dropped_frames 0
	# Linux has room for only about 160 answers at once, so the vif's count is what tells.
	pings 198.18.1.2 1 300 200
	(($(<"/sys/class/net/vif$(field many id).0/statistics/tx_packets") >= 256))
	wake_stop
	counted dropped_frames 44
}

# Only in test-all.
test_a_guest_that_is_up_needs_no_chaos_wake() {
	local id

	service web 198.18.1.1 daytime
	wake_start
	tells_the_time 198.18.1.1
	id=$(field web id)
	kill -STOP "$wake" "$(pgrep -P "$wake")"
	ip neighbour flush dev xenbr0
	tells_the_time 198.18.1.1
	kill -CONT "$wake" "$(pgrep -P "$wake")"
	wake_stop
	tells_the_time 198.18.1.1

	wake_start --idle 5
	tells_the_time 198.18.1.1
	has web id "$id"
	eventually is_gone web
	wake_stop
}

test_a_guest_that_reboots_or_is_destroyed_still_serves() {
	service web 198.18.1.1 daytime
	wake_start
	same "$(pings 198.18.1.1 1 1 0)" "1 answered"
	chaos reboot -w web
	same "$(pings 198.18.1.1 1 1 0)" "1 answered"
	chaos destroy web
	eventually counted guests 0
	same "$(pings 198.18.1.1 1 1 0)" "1 answered"
	wake_stop
}

# Only in test-all.
test_a_guest_that_crashes_is_not_started_in_a_loop() {
	service broken 198.18.1.1 daytime 'extra = "ip=nonsense"'
	wake_start
	same "$(pings 198.18.1.1 1 50 10000)" "0 answered"
	wake_stop broken
	counted failures 1
	is_gone broken
}

# Only in test-all.
test_a_listener_that_crashes_is_not_started_in_a_loop() {
	mkdir services
	printf '%s\n' "$(<"$DAYTIME")" "name = 'db'; extra = 'ip=nonsense'; conduit_listen = 'db'" \
		"vif = [ '' ]" >services/db.cfg
	wake_start
	refused "no guest listens" call db 5000
	wake_stop db
	counted failures 1
}

# Only in test-all.
test_without_chaosd_a_guest_that_ends_is_replaced() {
	service web 198.18.1.1 daytime
	daemon stop chaosd
	wake_start --idle 8
	tells_the_time 198.18.1.1
	chaos shutdown web
	sleep 3
	same "$(pings 198.18.1.1 1 1 0)" "1 answered"
	wake_stop
	counted starts 2
	counted sleeps 0
}

# Only in test-all.
test_an_isolated_guest_wakes_no_isolated_sleeper() {
	local program=$PWD/knock.py

	printf '%s\n' "import socket" "for host in '198.18.1.2', '198.18.1.1':" \
		"    s = socket.socket(); s.settimeout(3)" "    try: s.connect((host, 13))" \
		"    except OSError: pass" "print('done')" >"$program"
	service open 198.18.1.1 daytime
	VIF_OPTIONS=,isolated=1 service closed 198.18.1.2 daytime
	wake_start
	chaos create /usr/share/chaos/examples/minipython.cfg "ramdisk=$program" vif=isolated=1
	eventually logged minipython "done"
	has open name open
	is_gone closed
	wake_stop
}

test_a_call_on_a_conduit_starts_its_listener() {
	mkdir services
	printf '%s\n' "$(<"$NOOP")" "name = 'db'; kernel = '$GUESTS/talker'; memory = 2" \
		"extra = 'echo=db'; conduit_listen = 'db'" >services/db.cfg
	service web 198.18.1.1 daytime
	wake_start --idle 1 --guests 1
	echoes db
	eventually is_gone db

	talker client call=db conduit_connect=db
	eventually logged client "call: open"
	sleep 3
	lacks "$(chaos logs client)" ended
	chaos destroy client
	eventually is_gone db

	eventually counted guests 0
	tells_the_time 198.18.1.1
	refused "no guest listens" call db 60000
	wake_stop "as many guests as --guests allows"
}
