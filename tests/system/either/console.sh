# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a console lost output or keys, let a guest drive the terminal, or left it raw.

# On stock Xen, only in test-all.

# on_terminal COMMAND: start it on a pty that reads descriptor 7 and writes the file "screen".
on_terminal() {
	rm -f keys screen status
	mkfifo keys
	exec 7<>keys
	cat >session <<-END
		stty -g >before
		(echo \$BASHPID >pid; exec $1)
		status=\$?
		stty -g >after
		echo \$status >status
	END
	socat -t 1 - EXEC:"bash session",pty,setsid,ctty,stderr <&7 >screen &
}

# left_terminal STATUS: the command ends so, and the terminal is as it was.
left_terminal() {
	eventually test -s status
	wait $!
	same "$(<status)" "$1"
	cmp before after
}

shows() {
	grep -qaF -- "$1" screen
}

test_keys_reach_the_guest_until_it_is_left() {
	probe p "echo escape ready" --wait
	on_terminal "chaos console p"
	eventually shows "bad end"
	# With no newline, and with a Ctrl-C that is the guest's.
	printf 'ab\3cd' >&7
	eventually shows 'ab\x03cd'
	printf 'last\35' >&7
	left_terminal 0
	eventually logged p last
	shows $'\e[31mred\e[0m \\x1b]0;title'
	contains "$(tail -c 20 screen)" $'\e[?25h'

	on_terminal "chaos console -e ^A --raw p"
	eventually shows $'\e]0;title'
	printf '\1' >&7
	left_terminal 0
}

# Only in test-all.
test_terminal_is_restored_however_it_ends() {
	probe p ready --wait
	on_terminal "chaos console p"
	eventually shows cmdline
	kill -USR1 "$(<pid)"
	left_terminal 138

	# This guest reads nothing, which must not keep the detach key from being seen.
	on_terminal "chaos console p"
	eventually shows cmdline
	printf '%9000s\35' "" >&7
	left_terminal 0

	on_terminal "chaos console p"
	eventually shows cmdline
	chaos destroy p
	left_terminal 0
}

test_input_that_is_no_terminal_arrives_whole() {
	seq 3000 >typed
	probe p "echo ready" --wait
	chaos console p <typed >screen &
	eventually shows 3000
	chaos shutdown p
	wait $!
	grep -x '[0-9]*' screen | cmp - typed
	refused 'no guest is named "p"' chaos console p
}

# Only in test-all.
test_create_shows_all_of_a_brief_guest() {
	same "$(probe p poweroff -c <&-)" "cmdline: poweroff"
	probe p "lines=3000 crash" -c | sed -n 's/^line //p' | cmp - <(seq 3000)
	daemon stop chaosd
	same "$(probe p poweroff -c 2>&1)" "cmdline: poweroff"
	probe p "lines=3000 crash" -c | sed -n 's/^line //p' | cmp - <(seq 3000)
}

# Only in test-all.
test_create_warns_of_a_console_that_nothing_drains() {
	same "$(probe drained ready 2>&1)" ""
	daemon stop chaosd
	same "$(probe also-drained ready 2>&1)" ""
	daemon stop chaos-consoled
	same "$(probe quiet ready -q 2>&1)" ""
	if [[ $STORE == noxs ]]; then
		same "$(probe p ready 2>&1)" ""
	else
		contains "$(probe p ready 2>&1)" "p: neither chaosd nor chaos-consoled is running"
	fi
}

test_top_takes_the_screen_and_gives_it_back() {
	on_terminal "chaos top -d 600"
	eventually shows Domain-0
	printf s >&7
	eventually shows "Sorted by MEM(k)"
	printf q >&7
	left_terminal 0
	contains "$(tail -c 10 screen)" $'\e[?1049l'
}
