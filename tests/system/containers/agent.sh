# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# shellcheck disable=SC2016 # The guests expand their own commands.
# chaos exec and cp, and conduits for the programs of a Linux guest.

# shellcheck source=tests/system/containers/boxes.sh
. /share/boxes.sh

# shellcheck source=tests/system/talker.sh
. /share/talker.sh

TINYX=/usr/share/chaos/examples/tinyx-noop.cfg

test_exec_and_cp_work_in_a_container() {
	need_box
	idle_box g -m 64m -e A=own
	fails 5 chaos exec -i -e B=more -u app -w /tmp g sh -c 'cat; echo $A $B $PWD $(id -un) >&2; exit 5' \
		<<<input >out 2>err
	same "$(<out),$(<err)" "input,own more /tmp app"
	complains 127 "it is not in the PATH" chaos exec g nosuch
	complains 125 'no guest is named "nosuch"' chaos exec nosuch true
	# It does not wait for what its command leaves behind.
	same "$(inside g 'sleep 9999 & echo left')" left

	mkdir -p tree/deep
	head -c 300000 /dev/urandom >"tree/deep/a b"
	ln "tree/deep/a b" tree/hard
	ln -s /etc/passwd tree/link
	chmod 750 tree/deep
	chown -R 77 tree
	chaos cp tree g:/new
	same "$(inside g 'stat -c "%u %a" /new/deep; stat -c %h /new/hard; readlink /new/link')" $'0 750\n2\n/etc/passwd'
	chaos cp tree/hard g:/tmp
	chaos cp g:/tmp/hard file
	cmp file tree/hard
	inside g 'mknod /new/device c 1 1; chmod 4755 /new/hard'
	chaos cp g:/new back
	diff -r --no-dereference tree back
	same "$(stat -c '%u %a' back/hard)" "0 755"
	ln -s file linked
	chaos cp g:/etc/hostname linked
	same "$(<file)" g
	mkfifo pipe
	refused "neither a directory nor a plain file" chaos cp g:/etc/hostname pipe
	refused 'it has no "/nosuch"' chaos cp g:/nosuch .
	refused "cannot copy a directory onto the file" chaos cp tree g:/etc/passwd
}

test_tinyx_guest_has_an_agent_and_its_programs_have_conduits() {
	talker server echo=open conduit_listen=open
	chaos create --wait $TINYX name=g conduit_connect=open conduit_listen=linux
	same "$(chaos exec -u nobody g sh -c 'exec 3<>/dev/conduit; echo connect open >&3; echo hi >&3; head -n 1 <&3')" hi
	refused "Permission denied" inside g 'echo connect other >/dev/conduit'
	refused "not permitted" chaos exec -u nobody g sh -c 'echo accept @agent >/dev/conduit'
	chaos exec -d g sh -c 'exec 3<>/dev/conduit; echo accept linux >&3; cat <&3 >&3'
	echoes linux
	chaos create --wait $TINYX name=plain vif= 'extra=tinyx.run="until [ -e /go ]; do sleep 0.1; done; exit 3" tinyx.ready=start' \
		on_poweroff=preserve
	inside plain ': >/go' || :
	same "$(chaos wait plain)" 3
	complains 125 "the guest has no agent" chaos exec server true
}

# 9P waits in this way too, and a program that lost its answer could not even be killed.
test_conduit_wakes_a_reader_that_has_read_all_and_does_not_poll_again() {
	talker server echo=open conduit_listen=open
	chaos create --wait $TINYX name=g conduit_connect=open
	chaos cp "$(command -v edges)" g:/tmp
	same "$(inside g 'exec <>/dev/conduit; echo connect open >&0; /tmp/edges')" "each answer came"
	same "$(call open "${PATIENCE}000" edges)" $'open\neach answer came'
}

# Only in test-all.

test_cp_follows_dockers_rules_and_no_link_that_the_guest_has_made() {
	need_box
	idle_box g -m 64m
	mkdir -p tree into outside
	echo one >tree/one
	chaos cp tree g:/tmp
	chaos cp tree/. g:/tmp
	chaos cp tree/. g:/tmp/fresh
	tar -c tree | chaos cp - g:/root
	same "$(inside g 'cat /tmp/tree/one /tmp/one /tmp/fresh/one /root/tree/one; stat -c %a /tmp')" $'one\none\none\none\n1777'
	same "$(chaos cp g:/tmp/tree - | tar -t | sort | xargs)" "tree/ tree/one"
	chaos cp g:/tmp/tree/. into
	same "$(<into/one)" one
	refused 'there is no directory "nosuch/"' chaos cp g:/tmp/one nosuch/
	refused "No such file" chaos cp nosuch g:/tmp
	refused "nosuch" chaos cp tree/one g:/nosuch/one

	inside g "mkdir /trap; ln -s $PWD/outside /trap/way"
	chaos cp g:/trap into
	inside g 'rm /trap/way; mkdir /trap/way; echo out >/trap/way/file'
	chaos cp g:/trap into
	same "$(ls outside)" ""
	same "$(<into/trap/way/file)" out
}

test_more_commands_than_slots_wait_their_turn() {
	local n pids=()

	need_box
	idle_box g -m 64m
	for n in {1..24}; do
		inside g "sleep 2; echo $n" >"out$n" &
		pids+=($!)
	done
	for n in {1..24}; do
		ends_with 0 "${pids[n - 1]}"
		same "$(<"out$n")" "$n"
	done
}

test_exec_outlasts_a_fork_and_a_checkpoint_of_its_guest() {
	need_box
	idle_box g -m 64m
	mkfifo input
	chaos exec -i g cat <input >out &
	exec 3>input
	echo one >&3
	eventually has_line out one
	chaos fork --wait g child 3>&-
	chaos save -c g g.save
	echo two >&3
	exec 3>&-
	ends_with 0 $!
	same "$(<out)" $'one\ntwo'
	lacks "$(inside child 'ps; dmesg')" cat$'\n'
	lacks "$(inside child dmesg)" WARNING
}

test_pv_guest_has_an_agent_also_after_a_restore() {
	chaos create --wait $TINYX name=g type=pv memory=48
	head -c 200000 /dev/urandom >sent
	chaos exec -i g cat <sent >back
	cmp sent back
	chaos save g g.save
	chaos restore g.save
	same "$(inside g 'dmesg | grep -c WARNING || true')" 0
	chaos pause g
	complains 125 "the guest is paused" chaos exec g true
}

# wakes GUEST: its timer's interrupts in 20 s.
wakes() {
	inside "$1" 'count() { awk "/timer/ { print \$2; exit }" /proc/interrupts; }
		sleep 5; before=$(count); sleep 20; echo $(($(count) - before))'
}

test_init_stops_idle_timers_unless_the_command_line_sets_them() {
	local clocks=/sys/devices/system/clocksource/clocksource0/available_clocksource

	chaos create --wait $TINYX name=plain vif= extra=quiet
	chaos create --wait $TINYX name=own vif= 'extra=quiet tsc=watchdog sysctl.vm.stat_interval=1'
	same "$(inside plain 'cat /proc/sys/vm/stat_interval')" 30
	same "$(inside own 'cat /proc/sys/vm/stat_interval')" 1
	lacks "$(inside plain "cat $clocks")" tsc
	contains "$(inside own "cat $clocks")" tsc
	echo "wakes in 20 s: $(wakes plain), and $(wakes own) with the timers" >notes
}
