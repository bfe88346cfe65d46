# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# chaos-guests. It would be wrong for one guest to hold up the rest, for a save to be lost or
# restored twice, or for a saved guest to be started anew.

readonly AUTO=/etc/chaos/auto SAVES=/var/lib/chaos/saved

clear_auto_afterwards() {
	# The harness overlooks a name that starts with a dot.
	trap 'rm -rf $AUTO/* $SAVES; is_gone .by-hand || chaos destroy .by-hand' EXIT
}

# probe_config NAME WORDS
probe_config() {
	printf '%s\n' "name = \"$1\"" 'type = "pvh"' "kernel = \"$GUESTS/probe\"" 'memory = 2' \
		"extra = \"$2\""
}

guests_are() {
	local names=(/run/chaos/names/*)

	same "${names[*]##*/}" "$1"
}

test_bad_configs_do_not_stop_the_others() {
	local said

	clear_auto_afterwards
	echo 'memroy = 2' >$AUTO/a.cfg
	ln -s /nowhere $AUTO/$'b\n.cfg'
	mkfifo $AUTO/c.cfg
	printf '%s\n' 'name = "lost"' 'kernel = "/nowhere"' >$AUTO/d.cfg
	probe_config old ready >$AUTO/e.cfg.bak
	probe_config one ready >$AUTO/f.cfg
	cp "$GUESTS/probe" kernel
	printf '%s\n' 'name = "two"' 'type = "pvh"' 'kernel = "kernel"' 'memory = 2' >two.cfg
	ln -s "$PWD/two.cfg" $AUTO

	said=$(cd / && fails 1 chaos-guests start 2>&1)
	guests_are "one two"
	contains "$said" 'a.cfg:1: unknown key "memroy"'
	contains "$said" 'b\x0a.cfg: No such file'
	contains "$said" 'c.cfg: it is not a plain file'
	contains "$said" 'd.cfg: lost: cannot open kernel "/nowhere"'
	contains "$said" 'e.cfg.bak: passed over'

	rm $AUTO/[a-e]*
	said=$(chaos-guests start 2>&1)
	contains "$said" 'f.cfg: one is there already'
	chaos-guests shutdown
	guests_are ""
}

test_a_deaf_guest_holds_up_no_other() {
	local stopper

	probe deaf 'deaf ready' --wait
	probe kept ready --wait on_poweroff=preserve
	probe again ready --wait on_poweroff=restart
	probe asleep ready --wait
	chaos pause asleep
	chaos-guests shutdown --timeout 600 2>said &
	stopper=$!
	eventually guests_are deaf
	chaos destroy deaf
	wait $stopper
	contains "$(<said)" 'kept: ended'
	contains "$(<said)" 'asleep: ended'
}

test_paused_guests_are_saved_and_come_back_running() {
	clear_auto_afterwards
	keeper
	chaos pause keeper
	probe unborn ready -p
	chaos-guests save
	guests_are ""
	chaos-guests start
	keeper_answers 1 1
	has unborn phase running
}

# Only in test-all.
test_guest_in_the_middle_of_a_save_is_not_lost() {
	local stopper

	keeper
	stall writev:when=3 chaos save -c keeper file
	mkdir -p $SAVES
	chaos-guests save --timeout 600 &
	stopper=$!
	eventually fails 1 flock -n $SAVES true
	unstall
	wait $stopper
	chaos-guests start
	keeper_answers 1 1

	# One that never ends is cancelled.
	stall writev:when=3 chaos save -c keeper stuck
	contains "$(fails 1 chaos-guests save --timeout 8 2>&1)" "keeper: it is still saving"
	fails 1 unstall
	chaos-guests start
	keeper_answers 2 2
	[[ ! -e stuck ]]
}

# Only in test-all.
test_the_time_limits_end_any_guest() {
	local said

	probe stubborn 'deaf stubborn ready' --wait
	said=$(fails 1 chaos-guests save --timeout 1 2>&1)
	contains "$said" 'cannot save stubborn within 1 s'
	contains "$said" 'stubborn: did not shut down within 1 s'
	guests_are ""
}

test_saved_guests_come_back_once() {
	local said

	clear_auto_afterwards
	keeper_config >$AUTO/keeper.cfg
	probe_config torn ready >$AUTO/torn.cfg
	chaos-guests start
	probe .by-hand ready --wait
	keeper_connect
	keeper_answers 1 0
	eventually logged torn cmdline

	chaos-guests save
	guests_are ""
	truncate -s -100 $SAVES/torn.save

	said=$(fails 1 chaos-guests start 2>&1)
	keeper_answers 2 1
	fails 1 is_gone .by-hand
	contains "$said" 'cut short'
	contains "$said" "torn: its save is kept as $SAVES/torn.failed"
	same "$(ls -A $SAVES)" torn.failed
	contains "$(fails 1 chaos-guests start 2>&1)" 'torn: not started: restore or remove'
	guests_are keeper

	rm $SAVES/torn.failed
	chaos-guests start
	guests_are "keeper torn"

	chaos save -c keeper $SAVES/keeper.save
	fails 1 chaos-guests shutdown
	same "$(ls -A $SAVES)" keeper.failed
}
