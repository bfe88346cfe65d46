# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# shellcheck disable=SC2016 # The guests expand their own commands.
# containerd's shim, through ctr.

# shellcheck source=tests/system/containers/tasks.sh
. /share/tasks.sh

upper_of() {
	ctr snapshot mounts /mnt "$1" | sed -E 's/.*upperdir=([^,]*).*/\1/'
}

test_ctr_runs_a_container_in_a_guest() {
	start_containerd
	mkdir data
	echo in >data/note
	echo input >sent
	fails 7 job one --env A=b --memory-limit $((64 << 20)) --mount "type=bind,src=$PWD/data,dst=/run/data,options=rbind" '
		cat - /run/data/note /sys/hypervisor/type
		echo $$ $A $(ulimit -n) $(grep -E "CapEff|NoNewPrivs" /proc/self/status) >&2
		echo out >/run/data/new; exit 7' <sent >out 2>err
	same "$(<out),$(<err),$(<data/new)" $'input\nin\nxen,1 b 1024 CapEff: 00000000a80425fb NoNewPrivs: 1,out'

	idle_task two --memory-limit $((64 << 20)) --seccomp
	fails 5 ctr task exec --exec-id more --user 1000:50 two sh -c 'id; grep Seccomp: /proc/1/status; echo kept >/tmp/note; exit 5' >out
	matches "$(<out)" 'uid=1000\(app\) gid=50\(staff\).*Seccomp:.2'
	ctr task pause two
	task_is two PAUSED
	ctr task resume two
	matches "$(ctr task metrics two)" "cpu.usage_usec +[1-9].*memory.usage_limit +$((64 << 20))"
	daemon restart containerd
	follow_events
	task_is two RUNNING
	kill -KILL "$(shim_of two)"
	eventually has_exited two two 137
	has_exited one one 7
	same "$(<"$(upper_of two)/tmp/note")" kept
	ctr container delete two
	end_test
}

# Only in test-all.

test_a_spec_confines_the_process_inside_its_guest() {
	start_containerd
	mkdir data
	echo note >file
	cp /usr/bin/busybox data
	job one --read-only --hostname named --cap-drop CAP_CHOWN --cwd /tmp --cpus 1.5 \
		--mount "type=bind,src=$PWD/data,dst=/data,options=rbind:ro:noexec" \
		--mount "type=bind,src=$PWD/file,dst=/etc/resolv.conf,options=bind" \
		--mount type=tmpfs,dst=/dev/shm,options=size=1m '
		echo $(hostname) $PWD $(nproc) $(cat /etc/resolv.conf) $(ls /sys/class/net /sys/firmware)
		touch /new /data/new; /data/busybox true; echo 1 >/proc/sys/vm/drop_caches
		touch /run/new; chown 5 /run/new; df -k /dev/shm >&2
		mknod /dev/disk b 202 16; head -c 1 /dev/disk; cat /sys/class/block/xvdb/dev' >out 2>err || :
	same "$(<out)" $'named /tmp 1 note /sys/class/net: lo /sys/firmware:\n202:16'
	contains "$(<err)" "/dev/disk: Operation not permitted"
	matches "$(<err)" " /new: Read-only.* /data/new: Read-only.*busybox: Permission denied.*drop_caches: Read-only"
	matches "$(<err)" "chown: /run/new: Operation not permitted.* 1024 .* /dev/shm"

	idle_task two --cpus 0.5 --cpu-shares 512 --annotation chaos.network=default --allow-new-privs
	has_share default.two 128 0
	matches "$(ctr task exec --exec-id more two cat /etc/resolv.conf)" "^nameserver [0-9.]+\$"
	ping -c 1 -w "$PATIENCE" "$(chaos list --json default.two | jq -r '.[0].addresses[0]')"
	same "$(ctr task exec --exec-id more two sh -c 'echo $(grep -E "CapBnd|NoNewPrivs" /proc/self/status)')" \
		"CapBnd: 00000000a80425fb NoNewPrivs: 0"
	ctr container info --spec two | jq '.process += { args: ["sh", "-c", $show], oomScoreAdj: 500,
			user: { uid: 7, gid: 8, additionalGids: [9, 10], umask: 63 } } |
		.process.capabilities[("inheritable", "ambient")] = ["CAP_KILL"] |
		.linux.sysctl = { "net.ipv4.ip_default_ttl": "33" }' --arg show 'echo $(id -G) $(umask) \
		$(cat /proc/self/oom_score_adj /proc/sys/net/ipv4/ip_default_ttl) $(grep CapEff /proc/self/status)' >spec.json
	ctr task delete --force two
	ctr container delete two
	same "$(job_from_spec spec.json)" "8 9 10 0077 500 33 CapEff: 0000000000000020"
	jq '.linux.sysctl = { "net.nosuch": "1" }' spec.json >bad.json
	refused "cannot set the sysctl net.nosuch" job_from_spec bad.json
	end_test
}

test_what_cannot_be_honoured_is_refused_by_its_name() {
	local change

	start_containerd
	refused "share the host's network namespace" job one --net-host true
	touch /run/host-net
	mount --bind /proc/1/ns/net /run/host-net
	refused "cannot join the pid namespace" job one --with-ns pid:/proc/1/ns/pid true
	refused "linux.devices" job one --device /dev/null true
	refused "share the host's network namespace" job one --with-ns network:/run/host-net true
	umount /run/host-net
	refused 'the option "rshared" of the mount at /x' job one --mount type=bind,src=/tmp,dst=/x,options=rshared true
	refused 'mount of type "ext4"' job one --mount type=ext4,src=/dev/xvdb,dst=/x true
	refused "without the mounts below it" job one --mount type=bind,src=/sys,dst=/x,options=bind true
	refused "/nosuch" job one --mount type=bind,src=/nosuch,dst=/x,options=rbind true
	refused "no runtime options" job one --runtime-config-path /etc/passwd true
	refused "not found in" ctr run --rm "${RUNTIME[@]}" box:image one nosuch
	refused "cannot take the host name" job one --hostname "$(printf %065d 0)" true

	idle_task two
	ctr container info --spec two >spec.json
	refused "checkpoint" ctr task checkpoint two
	refused "not found in" ctr task exec --exec-id more two nosuch
	ctr task delete --force two
	for change in 'hooks.startContainer = [{ path: "/bin/true" }]' 'process.apparmorProfile = "a"' \
		'linux.resources.blockIO = { weight: 500 }' 'linux.resources.cpu.cpus = "0"'; do
		jq ".$change" spec.json >changed.json
		refused "cannot honour ${change%% *}" job_from_spec changed.json
	done
	jq '.process.args = "sh"' spec.json >changed.json
	refused "process.args is empty" job_from_spec changed.json
	jq '.hooks.prestart = [{ path: "/bin/sh", args: ["sh", "-c", "jq .status >&2; exit 1"] }]' spec.json >changed.json
	refused 'the prestart hook /bin/sh: "creating"' job_from_spec changed.json
	ctr container delete two
	end_test
}

test_what_a_task_writes_is_in_its_snapshot() {
	local snapshotter

	start_containerd
	tar -C /tmp/busybox-layout -c . | ctr image import --snapshotter native --base-name box - >/dev/null
	for snapshotter in overlayfs native; do
		ctr container create --snapshotter $snapshotter "${RUNTIME[@]}" box:image one \
			sh -c 'echo $(cat /count; ls /bin/vi); echo more >>/count; rm -f /bin/vi'
		same "$(ctr task start one </dev/null 2>err)" /bin/vi
		same "$(ctr task start one </dev/null 2>err)" more
		ctr container delete one
	done
	end_test
}

test_streams_terminals_and_logs() {
	start_containerd
	head -c 5000000 /dev/urandom >sent
	job one cat <sent >back
	cmp sent back
	cat >sized <<-END
		#!/bin/sh
		exec <&1
		stty rows 30 cols 90
		exec timeout --foreground $PATIENCE ctr run --rm -t ${RUNTIME[*]} box:image one sh -c \\
			'for n in 1 2 3 4 5; do [ "\$(stty size 2>&1)" = "30 90" ] && exec tty; sleep 1; done'
	END
	chmod +x sized
	socat -u EXEC:./sized,pty,setsid,ctty - >out || :
	contains "$(<out)" $'/dev/pts/0\r'

	job one --log-uri "file://$PWD/new/a%20b" 'echo one; sleep 1; echo two >&2'
	same "$(<"new/a b")" $'one\ntwo'
	printf '%s\n' '#!/bin/sh' 'exec 5>&-' "{ echo \$CONTAINER_NAMESPACE \$CONTAINER_ID \"\$@\"; cat <&3; cat <&4; } >$PWD/logged" >./logger
	chmod +x logger
	job one --log-uri "binary://$PWD/logger?key=a+b" 'echo one; echo two >&2'
	same "$(<logged)" $'default one key a b\none\ntwo'
	refused "cannot start the logger /nosuch" job one --log-uri binary:///nosuch true

	# The input outlasts the client that started it.
	mkfifo input
	exec 3<>input
	ctr run -d "${RUNTIME[@]}" box:image two sh -c 'read line; echo got $line; exit 4' <&3
	echo later >&3
	fails 4 ctr task attach two <&3 >out
	same "$(<out)" "got later"
	ctr container delete two
	end_test
}

test_signals_and_ends_are_reported() {
	start_containerd
	ctr run -d --log-uri "file://$PWD/log" "${RUNTIME[@]}" box:image one \
		sh -c 'trap "exit 3" USR1; echo on; sleep 9999 & wait'
	eventually has_line log on
	ctr task exec -d --exec-id first one sleep 9999
	ctr task exec -d --exec-id second one sleep 9999
	refused "in use" ctr task exec -d --exec-id second one true
	ctr task kill --exec-id first one
	eventually has_exited one first 143
	ctr task kill -s USR1 one
	eventually has_exited one one 3
	eventually has_exited one second 137
	refused "already finished" ctr task kill one
	ctr task delete one
	ctr container delete one
	eventually has_line events /tasks/delete
	same "$(grep -oE '/tasks/[a-z-]+' events | cut -d / -f 3 | xargs)" \
		"create start exec-added exec-started exec-added exec-started exit exit exit delete"

	fails 137 job two --memory-limit $((32 << 20)) 'exec tail /dev/zero'
	eventually has_line events '/tasks/oom {"container_id":"two"}'

	ctr run -d --log-uri "file://$PWD/all" "${RUNTIME[@]}" box:image all sh -c 'sleep 9999 & echo on; wait $!'
	eventually has_line all on
	ctr task kill --all all
	eventually has_exited all all 143

	idle_task saved --memory-limit $((32 << 20))
	ctr container info --spec saved |
		jq '.linux.sysctl = { "vm.panic_on_oom": "2" } | .process.args = ["tail", "/dev/zero"]' >spec.json
	fails 137 job_from_spec spec.json
	has_line /var/log/containerd.log "the guest of task swapped has crashed"
	chaos save default.saved file
	eventually has_exited saved saved 137

	# This guest does nothing that it is asked to.
	idle_task three
	chaos pause default.three
	ctr task kill -s KILL three
	has_line /var/log/containerd.log "has not killed task three"
	eventually has_exited three three 137
	# Nobody reads these two.
	ctr run -d "${RUNTIME[@]}" box:image four yes
	ctr run -d "${RUNTIME[@]}" box:image five yes
	sleep 3
	ctr task kill -s KILL four
	eventually has_exited four four 137
	chaos destroy default.five
	eventually has_exited five five 137
	has_line /var/log/containerd.log "the guest of task five has crashed or was destroyed"
	ctr task delete all saved three four five
	ctr container delete all saved three four five
	end_test
}

# ask_shim SERVICE: what the shim of task "one" answers to State, as bytes.
ask_shim() {
	printf '\0\0\0\x27\0\0\0\1\1\0\x0a\x17%s\x12\x05State\x1a\x05\x0a\x03one' "$1" |
		socat -t "$PATIENCE" - "UNIX-CONNECT:$(sed 's|unix://||' $BUNDLES/one/address)" | tr -cd '[:print:]'
}

test_tasks_outlast_containerd_and_chaosd_but_not_their_shims() {
	local shim

	start_containerd
	mkdir data
	ctr run -d --null-io "${RUNTIME[@]}" --mount "type=bind,src=$PWD/data,dst=/data,options=rbind" box:image one \
		sh -c 'until [ -e /data/go ]; do sleep 0.2; done; exit 6'
	idle_task two --annotation chaos.network=default
	shim=$(shim_of two)
	contains "$(ask_shim containerd.task.v3.Task)" $BUNDLES/one
	contains "$(ask_shim containerd.task.v4.Task)" "there is no method"
	daemon kill chaosd containerd
	daemon start chaosd containerd
	same "$(ctr task exec --exec-id more one echo alive)" alive

	# One ends and the other loses its shim while containerd is away. A paused guest cannot end itself.
	chaos pause default.two
	daemon stop containerd chaosd
	: >data/go
	eventually is_gone default.one
	kill -KILL "$shim"
	daemon start containerd
	is_gone default.two
	follow_events
	task_is one STOPPED
	contains "$(ctr task delete one 2>&1)" "exit code 6"
	ctr container delete one two
	same "$(job three 'echo without chaosd')" "without chaosd"
	end_test
}

test_a_hostile_guest_is_destroyed_and_its_text_stays_text() {
	local deed

	start_containerd
	mount --bind "$(command -v hostile-pod)" /usr/lib/chaos/chaos-pod
	trap 'umount /usr/lib/chaos/chaos-pod; stop_containerd' EXIT
	for deed in no-frame no-json long-reply no-credit; do
		fails 255 job $deed --hostname $deed true >/dev/null
		eventually has_line /var/log/containerd.log "the guest of task $deed has broken its protocol"
	done
	fails 7 job one --hostname wrong-status true
	fails 1 job one --hostname bad-text true 2>err
	has_line err 'a\x1b[2Jb\xffc%n'
	end_test
}
