# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# shellcheck disable=SC2016 # The guests expand their own commands.
# A container through its life: from a config, in a pool, ended, forked and saved.

# shellcheck source=tests/system/containers/boxes.sh
. /share/boxes.sh

test_config_keys_start_a_container_from_a_pool_and_its_status_stays() {
	need_box
	cat >job.cfg <<-'EOF'
		name = "job"
		image = "box"
		command = "sh -c 'echo \"$WORD\" in $PWD as $(id -un); exit 6'"
		env = [ "WORD=two words" ]
		user = "app"
		workdir = "/tmp"
	EOF
	chaos pool add job.cfg 2
	chaos events --json >heard &
	chaos create job.cfg
	same "$(chaos wait job)" 6
	logged job "two words in /tmp as app"
	has job shell image
	has job phase ended
	has job exit_status 6
	has job memory_mib 0
	has job id null
	refused "the guest has ended" chaos pause job
	complains 125 "the guest has ended" chaos exec job true
	complains 125 "a guest with this name already exists" chaos run --name job box true
	eventually has_line heard '"event":"powered-off"'
	kill $!
	same "$(jq -r 'select(.event == "powered-off") | "\(.exit_status) \(.exit_cause)"' heard)" "6 exited"
	chaos destroy job
	chaos run -d --rm --name late --timeout 2 box sleep 9999
	has late shell image
	same "$(chaos wait --json late | jq -r '.[0] | "\(.exit_status) \(.exit_cause)"')" "124 timed-out"
	chaos pool remove job.cfg
	same "$(chaos pool list --json | jq length)" 0
}

test_files_are_copied_from_a_container_that_has_ended() {
	need_box
	chaos run -m 64m --name over -v .:/project -v /project/own box sh -c 'mkdir /out; echo made >/out/file; echo own >/project/own/file
		chmod 600 /etc/group; rm /etc/passwd'
	chaos cp over:/out .
	same "$(<out/file)" made
	same "$(ls own)" ""
	chaos cp over:/etc .
	same "$(stat -c %a etc/group) $(grep -c staff etc/group) $(echo etc/passw[d])" "600 1 "
	refused "was the volume" chaos cp over:/project/file .
	same "$(chaos list --json | jq -r 'map(.name) | join(" ")')" "Domain-0 over"
	chaos destroy over
	eventually disks_are_gone
}

test_children_go_on_with_their_own_layers_and_agents() {
	local child

	need_box
	idle_box parent -m 64m --tenant t
	inside parent 'echo before >/file'
	chaos fork --wait parent one two
	for child in one two; do
		same "$(inside $child 'cat /file; hostname | tee /file; cat /proc/1/comm')" $'before\n'$child$'\nsleep'
	done
	same "$(inside parent 'cat /file')" before
	chaos shutdown --wait one
	same "$(chaos wait one)" 143
	chaos cp one:/file .
	same "$(<file)" one
}

# Only in test-all.

test_stop_signal_comes_first_and_then_the_kill() {
	make_busybox_image stops --config.stopsignal SIGUSR2
	chaos run -d -m 48m --name polite stops sh -c 'trap "exit 8" USR2; echo on; sleep 9999 & wait'
	chaos run -d -m 48m --name deaf stops sh -c 'trap "" USR2; echo on; sleep 9999'
	eventually logged polite on
	eventually logged deaf on
	chaos shutdown polite deaf
	same "$(chaos wait polite deaf)" $'8\n137'
	chaos destroy polite deaf
	chaos image remove stops
}

test_time_limit_holds_for_a_paused_guest_after_a_restart_of_chaosd() {
	need_box
	idle_box held -m 48m --timeout 4
	chaos pause held
	daemon restart chaosd
	eventually has held exit_cause timed-out
	logged held "it ran for its timeout of 4 s"
}

test_reboot_wins_no_time_and_does_not_outlast_rm() {
	need_box
	idle_box sly -m 64m --timeout 40
	sleep 30
	reboot_guest sly
	eventually has sly exit_cause timed-out
	chaos run --rm -m 64m --name once box sh -c 'echo on; sleep 9999' >out &
	eventually has_line out on
	chaos reboot once
	ends_with 143 $!
	eventually is_gone once
	refused "before it was ready" chaos create --wait name=bad image=box memory=64 command=nosuch
}

test_destroy_ends_those_that_wait() {
	local client waiter

	need_box
	chaos run -m 48m --name doomed box sh -c 'echo on; sleep 9999' >out &
	client=$!
	eventually has_line out on
	chaos wait doomed >status &
	waiter=$!
	inside doomed 'echo on; sleep 9999' >other &
	eventually has_line other on
	chaos destroy doomed
	ends_with 137 $!
	ends_with 137 $client
	ends_with 0 $waiter
	same "$(<status)" 137
}

test_saved_container_comes_back_and_restarts_without_its_base() {
	local id

	need_box
	chaos run -m 48m --name moved box sh -c 'echo kept >/file; echo on; sleep 9999' >out 2>&1 &
	eventually has_line out on
	chaos save moved moved.save
	ends_with 125 $!
	has_line out "the guest has been saved"
	chaos baked remove "$(chaos baked list --json | jq -r '.[0].name')"
	chaos restore moved.save
	same "$(inside moved 'echo changed >>/file; cat /file')" $'kept\nchanged'
	id=$(field moved id)
	chaos reboot moved
	eventually has_new_id moved "$id"
	eventually inside moved 'test "$(cat /file)" = kept'
}

test_running_container_is_baked_without_its_settings() {
	need_box
	idle_box warm -m 48m -e A=secret-value
	inside warm 'echo written >/file; sync'
	chaos bake --from warm image
	lacks "$(chaos baked list --json)" secret-value
	chaos create --wait name=copy baked=image
	same "$(inside copy 'echo 3 >/proc/sys/vm/drop_caches; hostname; cat /proc/1/comm /file')" $'copy\nsleep\nwritten'
}

test_update_is_checked_without_a_bake_and_baked_at_the_restart() {
	need_box
	printf '%s\n' 'name = "auto"' 'image = "box"' 'memory = 48' 'command = "sleep 9999"' >auto.cfg
	chaos create auto.cfg
	chaos config-update auto auto.cfg memory=56 'command=sleep 8888'
	same "$(chaos baked list --json | jq length)" 1
	reboot_guest auto
	same "$(inside auto 'tr "\0" " " </proc/1/cmdline')" "sleep 8888 "
	refused 'there is no image "nosuch"' chaos config-update auto auto.cfg image=nosuch
	refused "command is for a container" chaos create auto.cfg image=
	refused "a guest with an image has no kernel" chaos create auto.cfg kernel=/boot/vmlinuz
	refused "disk xvda is the container's own" chaos create auto.cfg name=other disk=auto.cfg,raw,xvda,r
}

has_ended() {
	[[ ! -e /proc/$1 ]]
}

test_fork_whose_child_runs_does_not_wait_for_the_next_fork() {
	local first_pid first_tracer

	need_box
	idle_box parent -m 48m --tenant t
	# The first is stopped as it names its child, and the second while it has the parent.
	stall linkat:when=1 -P names/one chaos fork parent one
	has parent phase running
	# shellcheck disable=SC2154 # stall sets them.
	first_pid=$stalled_pid first_tracer=$stalled_tracer
	stall fsync:when=1 chaos fork parent two
	has parent phase forking
	kill -CONT "$first_pid"
	eventually has_ended "$first_pid"
	ends_with 0 "$first_tracer"
	has parent phase forking
	unstall
	same "$(ls /run/chaos/pending)" ""
	same "$(inside one hostname) $(inside two hostname)" "one two"
}

test_end_is_seen_while_nobody_reads_the_output() {
	local client

	need_box
	mkfifo unread
	exec 3<>unread
	chaos run -m 48m --name loud --timeout 3 box yes >&3 &
	client=$!
	eventually has loud exit_cause timed-out
	eventually has_ended $client
	ends_with 124 $client
	# More than the pipe takes, and less than fits behind it.
	same "$(chaos run -m 48m --name brief box head -c 70000 /dev/zero |
		{ eventually has brief phase ended && sleep 3 && wc -c; })" 70000
}
