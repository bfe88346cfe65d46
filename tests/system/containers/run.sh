# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# shellcheck disable=SC2016 # The guests expand their own commands.
# chaos run: its streams, its statuses and its options.

# shellcheck source=tests/system/containers/boxes.sh
. /share/boxes.sh

test_streams_and_status_are_the_commands() {
	need_box
	fails 7 box 'printf "a\r\n\0b"; printf "c\n" >&2; exit 7' >out 2>err
	cmp out <(printf 'a\r\n\0b')
	cmp err <(printf 'c\n')
	no_guest_is_listed
	same "$(echo ignored | box 'cat; echo end')" end
	head -c 20000000 /dev/urandom >sent
	chaos run --rm -i box cat <sent >back
	cmp sent back
	# The reader goes away, and the command finds out as it would here.
	same "$(box 'exec yes' | head -n 1 && :; echo "${PIPESTATUS[0]}")" $'y\n141'
	same "$(box 'trap "" PIPE; while echo y; do :; done 2>/dev/null; exit 6' | head -n 1 && :; echo "${PIPESTATUS[0]}")" $'y\n6'
	complains 127 'cannot run "nosuch": it is not in the PATH' chaos run box nosuch
	complains 126 'cannot run "/etc/passwd": Permission denied' chaos run box /etc/passwd
	complains 125 'has no user "nobody"' chaos run -u nobody box true
	complains 125 "no command was given" chaos run box
	complains 125 'run has no option "--privileged"' chaos run --privileged box
	complains 125 "cannot be pulled" chaos run 127.0.0.1:1/nosuch
	complains 125 "the input is not a terminal" chaos run -it box sh </dev/null
	no_guest_is_listed
	refused "Docker's ps is \"chaos list\" here" chaos ps
}

test_settings_are_the_images_unless_options_change_them() {
	local show='echo "$$ $(id) $PWD $HOME $A,$B,$C $*"'

	make_busybox_image set --config.entrypoint sh --config.entrypoint -c --config.entrypoint "$show" \
		--config.entrypoint sh --config.cmd one --config.env A=image --config.env B=image \
		--config.user app --config.workingdir /new/dir --config.volume /data
	same "$(chaos run --rm set)" \
		"1 uid=1000(app) gid=1000(app) groups=50(staff),1000(app) /new/dir /home/app image,image, one"
	printf '\xef\xbb\xbf# note\r\n\r\n  B="from file" \r\nC=file\r\nUNSET' >vars
	same "$(C=mine chaos run --rm -e C --env-file vars -u 5:staff -w /tmp set -x 'two words')" \
		'1 uid=5 gid=50(staff) groups=50(staff) /tmp / image,"from file" ,mine -x two words'
	same "$(chaos run --rm --entrypoint echo set)" ""
	same "$(chaos run --rm --entrypoint "" set sh -c 'echo own >/dev/stdout' | cat)" own
	chaos run -d --name kept --label tier=web -e A=secret-value --entrypoint sleep set 9876 2>err >/dev/null
	has_line err "VOLUME /data goes with the guest"
	same "$(chaos list --json --label tier=web | jq -r '.[].name')" kept
	same "$(inside kept 'echo $A $(hostname) $(id -u) $PWD')" "secret-value kept 1000 /new/dir"
	{ chaos list --long && chaos logs kept && inside kept 'cat /proc/cmdline'; } >shown
	lacks "$(<shown)" secret-value
	lacks "$(<shown)" 9876
	echo "A B=secret" >vars
	complains 125 "vars:1: expected NAME=VALUE" chaos run --env-file vars set
	refused 'is in use by the guest "kept"' chaos image remove set
	chaos destroy kept
	chaos image remove set
}

test_signals_reach_the_command_and_a_killed_client_leaves_no_guest() {
	need_box
	chaos run --rm box sh -c 'trap "echo caught; exit 3" USR1; echo on; sleep 9999 & wait' >out &
	eventually has_line out on
	kill -USR1 $!
	ends_with 3 $!
	same "$(<out)" $'on\ncaught'
	chaos run --rm box sh -c 'echo on; exec sleep 9999' >plain &
	eventually has_line plain on
	kill -TERM $!
	ends_with 143 $!
	chaos run --rm --name bound box sh -c 'echo on; exec sleep 9999' >first &
	eventually has_line first on
	kill -KILL $!
	ends_with 137 $!
	eventually is_gone bound
	chaos run -i --name free box sh -c 'echo on; cat; echo alone; exit 4' < <(sleep 9999) >second &
	eventually has_line second on
	kill -KILL $!
	same "$(chaos wait free)" 4
	logged free alone
}

test_limits_are_kept_and_named() {
	need_box
	complains 137 "out of memory: the command was killed" box -m 48m 'exec tail /dev/zero'
	complains 137 "out of memory: the command was killed" box -m 48m --timeout 10 "$SLOW_HOG"
	complains 124 "stopped at its timeout" box -m 48m --timeout 1 'trap "" TERM; sleep 9999'
	complains 1 "No space left on device" box -m 48m --layer-size 16M 'dd if=/dev/zero of=/big bs=1M count=32 status=none'
	complains 125 "without a unit it counts bytes" box -m 512 true
	complains 125 "memory must be at least 32 MiB" box -m 8m true
	complains 125 "it needs 65536 MiB, and the whole host has" box -m 64g true
	complains 125 "the limit is 65536" chaos run box "$(head -c 70000 /dev/zero | tr '\0' x)"
}

# Only in test-all.

test_layer_is_not_in_memory_and_the_guest_has_its_size_from_the_start() {
	need_box
	same "$(box -m 48m 'head -c 100000000 /dev/zero >/big; wc -c </big')" 100000000
	(($(box 'awk "/MemTotal/ { print \$2 }" /proc/meminfo') > 470000))
	same "$(box 'head -c 200000000 /dev/zero >/dev/shm/big; wc -c </dev/shm/big')" 200000000
	(($(box -m 2g 'awk "/MemTotal/ { print \$2 }" /proc/meminfo') > 2000000))
	idle_box half --cpus 1.5 -m 64m
	same "$(inside half nproc)" 2
	has_share half 256 150
}

test_memory_comes_when_it_is_needed_or_else_later() {
	local before after

	need_box
	# Were it to come only once none is left, the page cache would have been dropped.
	box 'grep pgsteal_file /proc/vmstat; dd if=/dev/zero of=/dev/null bs=400M count=1 status=none
		grep pgsteal_file /proc/vmstat' >counts
	{ read -r _ before && read -r _ after; } <counts
	same $((after - before)) 0
	idle_box idle
	eventually has_mib idle 500
}

test_terminal_has_its_size_and_follows_it() {
	local script='tty; stty size; trap "stty size" WINCH; echo on; read -r a; read -r a; echo "got $a"; exit 5'

	need_box
	echo "stty rows 30 cols 100; tty >own; chaos run --rm -it box sh -c '$script'; echo \$? >status" >session
	mkfifo keys
	socat - 'EXEC:bash session,pty,setsid,ctty,stderr' <keys >out &
	exec 3>keys
	eventually has_line out on
	stty -F "$(<own)" rows 40 cols 120
	eventually has_line out "40 120"
	printf 'hello\rhello\r' >&3
	eventually test -s status
	same "$(<status)" 5
	matches "$(<out)" $'^/dev/pts/0\r\n30 100\r\non\r\n.*got hello\r'
}

test_networks_and_ports_are_as_asked() {
	need_box
	chaos run -d --name web -p 8080:80 -u app box nc -ll -p 80 -e echo hello
	eventually answers_hello
	same "$(box 'nc web 80')" hello
	same "$(box --network none 'ls /sys/class/net')" lo
	complains 125 'nosuch' box --network nosuch true
	complains 125 "cannot share a network stack" box --network host true
	complains 125 8080 box -p 8080:80 true
}

answers_hello() {
	same "$(cat </dev/tcp/127.0.0.1/8080)" hello
}

test_many_at_once_share_one_first_bake() {
	local n pids=()

	need_box
	for n in {1..6}; do
		box -m 64m "echo $n" >"out$n" &
		pids+=($!)
	done
	for n in {1..6}; do
		ends_with 0 "${pids[n - 1]}"
		same "$(<"out$n")" "$n"
	done
	same "$(chaos baked list --json | jq length)" 1
	same "$(stat -c %h /var/lib/chaos/baked/run-*/xvda.img)" 2
}

test_run_needs_no_chaosd() {
	need_box
	daemon stop chaosd
	fails 9 box -m 48m 'exit 9'
	complains 124 "stopped at its timeout" box -m 48m --timeout 1 'sleep 9999'
	eventually host_is_clean
	daemon start chaosd
}
