# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# shellcheck disable=SC2016 # The guests expand their own commands.
# containerd's shim, through ctr. containerd runs only during these tests.

# shellcheck source=tests/system/containers/boxes.sh
. /share/boxes.sh

RUNTIME=(--runtime io.containerd.chaos.v2)
BUNDLES=/run/containerd/io.containerd.runtime.v2.task/default

# It waits for good for a task that does not end.
ctr() {
	timeout -s KILL "$PATIENCE" ctr "$@"
}

# import_for_ctr NAME [LAYER-ARCHIVE]: BusyBox, as the image NAME:image.
import_for_ctr() {
	make_busybox_directory "$1"
	(($# == 1)) || umoci raw add-layer --image "$1:image" "$2"
	tar -C "$1" -c . | ctr image import --base-name "$1" - >/dev/null
}

stop_containerd() {
	local id

	for id in "$BUNDLES"/*; do
		ctr task delete --force "${id##*/}" || :
	done
	daemon stop containerd
	[[ -e passed ]] || grep -v level=info /var/log/containerd.log | tail -n 8
}

# Its events go to the file "events".
start_containerd() {
	: >/var/log/containerd.log
	daemon start containerd
	trap stop_containerd EXIT
	follow_events
	[[ -e /tmp/has-ctr-box ]] || import_for_ctr box
	: >/tmp/has-ctr-box
}

follow_events() {
	command ctr events >>./events 2>/dev/null &
}

# job ID [OPTION...] COMMAND: run a shell's command in a container that is then removed.
job() {
	ctr run --rm "${RUNTIME[@]}" "${@:2:$#-2}" box:image "$1" sh -c "${!#}"
}

# idle_task ID [OPTION...]
idle_task() {
	ctr run -d --null-io "${RUNTIME[@]}" "${@:2}" box:image "$1" sleep 9999
}

# task_is ID STATUS
task_is() {
	matches "$(ctr task list)" $'\n'"$1 +[0-9]+ +$2"
}

shim_of() {
	ctr task list | awk -v id="$1" '$1 == id { print $2 }'
}

# has_exited ID PROCESS STATUS: by containerd's events.
has_exited() {
	grep -qE "/tasks/exit .\"container_id\":\"$1\",\"id\":\"$2\",(\"pid\":[0-9]+,)?\"exit_status\":$3," events
}

# The bases stay. Once the harness has removed them, it checks the rest.
nothing_is_left() {
	local left=("$BUNDLES"/* /run/containerd/s/* /var/log/chaos/default.* /run/chaos/names/*
		/sys/class/net/vif* /sys/bus/noxs/devices/vbd-*)

	same "${left[*]}" "" && fails 1 pgrep -r R,S,D containerd-shim && lacks "$(</proc/mounts)" overlay
}

end_test() {
	eventually nothing_is_left
	: >passed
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

	idle_task two --memory-limit $((64 << 20))
	fails 5 ctr task exec --exec-id more --user 1000:50 two sh -c 'id; exit 5' >out
	contains "$(<out)" "uid=1000(app) gid=50(staff)"
	ctr task pause two
	has default.two state paused
	ctr task resume two
	matches "$(ctr task metrics two)" "cpu.usage_usec +[1-9].*memory.usage_limit +$((96 << 20))"
	daemon restart containerd
	follow_events
	task_is two RUNNING
	kill -KILL "$(shim_of two)"
	eventually has_exited two two 137
	has_exited one one 7
	ctr container delete two
	refused "cannot honour linux.seccomp" job three --seccomp true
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
		wc -c </dev/xvdb' >out 2>err
	same "$(<out)" $'named /tmp 2 note /sys/class/net: lo /sys/firmware:\n0'
	matches "$(<err)" " /new: Read-only.* /data/new: Read-only.*busybox: Permission denied.*drop_caches: Read-only"
	matches "$(<err)" "chown: /run/new: Operation not permitted.* 1024 .* /dev/shm"

	idle_task two --cpus 0.5 --cpu-shares 512 --annotation chaos.network=default --allow-new-privs
	has_share default.two 128 50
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
	refused 'cannot apply sysctl "net/nosuch=1"' job_from_spec bad.json
	end_test
}

# ctr gives a container that is made from a spec no snapshot, so the spec takes the place of a task's.
job_from_spec() {
	printf '#!/bin/sh\ncase "$*" in *start) cp %s config.json ;; esac\nexec containerd-shim-chaos-v2 "$@"\n' \
		"$PWD/$1" >swap
	chmod +x swap
	ctr run --rm --runtime "$PWD/swap" box:image swapped true
}

test_what_cannot_be_honoured_is_refused_by_its_name() {
	local change

	start_containerd
	refused "share the host's network namespace" job one --net-host true
	refused "cannot join the pid namespace" job one --with-ns pid:/proc/1/ns/pid true
	refused "linux.devices" job one --device /dev/null true
	refused "part of a Kubernetes pod" job one --annotation io.kubernetes.cri.container-type=sandbox true
	refused 'the option "rshared" of the mount at /x' job one --mount type=bind,src=/tmp,dst=/x,options=rshared true
	refused 'mount of type "cgroup2"' job one --mount type=cgroup2,src=none,dst=/x true
	refused "without the mounts below it" job one --mount type=bind,src=/sys,dst=/x,options=bind true
	refused "/nosuch" job one --mount type=bind,src=/nosuch,dst=/x,options=rbind true
	refused "overlayfs snapshotter" job one --snapshotter native true
	refused "no runtime options" job one --runtime-config-path /etc/passwd true
	refused 'cannot run "nosuch"' ctr run --rm "${RUNTIME[@]}" box:image one nosuch
	refused "hostname is 1 to 64 bytes" job one --hostname "$(printf %065d 0)" true

	idle_task two
	ctr container info --spec two >spec.json
	refused "only SIGKILL to all" ctr task kill --all two
	refused "checkpoint" ctr task checkpoint two
	refused 'cannot run "nosuch"' ctr task exec --exec-id more two nosuch
	ctr task delete --force two
	for change in 'hooks = { prestart: [{ path: "/bin/true" }] }' 'process.apparmorProfile = "a"' \
		'linux.resources.pids = { limit: 5 }' 'linux.resources.cpu.cpus = "0"' 'linux.novelty = true'; do
		jq ".$change" spec.json >changed.json
		refused "cannot honour ${change%% *}" job_from_spec changed.json
	done
	jq '.process.args = "sh"' spec.json >changed.json
	refused '"args" has the wrong type' job_from_spec changed.json

	: >"$(ctr snapshot mounts /mnt two | sed -E 's/.*upperdir=([^,]*).*/\1/')/written"
	refused "has been written to" ctr task start -d two
	ctr container delete two

	# A CNI plugin's interface lands in the shim's namespace, and not in Dom0's.
	mkdir -p /etc/cni/net.d /opt/cni/bin
	echo '{ "cniVersion": "0.4.0", "name": "test", "type": "test" }' >/etc/cni/net.d/test.conf
	printf '%s\n' '#!/bin/sh' '[ $CNI_COMMAND != ADD ] || nsenter --net=$CNI_NETNS ip link add cni7 type dummy' \
		"echo '{ \"cniVersion\": \"0.4.0\" }'" >/opt/cni/bin/test
	chmod +x /opt/cni/bin/test
	refused "as by CNI" job one --cni true
	[[ ! -e /sys/class/net/cni7 ]]
	rm -r /etc/cni/net.d/test.conf /opt/cni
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

	idle_task saved --memory-limit $((32 << 20))
	ctr container info --spec saved |
		jq '.linux.sysctl = { "vm.panic_on_oom": "2" } | .process.args = ["tail", "/dev/zero"]' >spec.json
	fails 137 job_from_spec spec.json
	has_line /var/log/containerd.log "the guest of task swapped has crashed"
	chaos save default.saved file
	eventually has_exited saved saved 255

	# This guest does nothing that it is asked to.
	idle_task three
	chaos pause default.three
	ctr task kill -s KILL three
	eventually has_exited three three 137
	# Nobody reads these two.
	ctr run -d "${RUNTIME[@]}" box:image four yes
	ctr run -d "${RUNTIME[@]}" box:image five yes
	sleep 3
	ctr task kill four
	eventually has_exited four four 143
	chaos destroy default.five
	eventually has_exited five five 137
	has_line /var/log/containerd.log "the guest of task five has crashed or was destroyed"
	ctr task delete saved three four five
	ctr container delete saved three four five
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
	ctr task pause two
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

test_a_snapshot_becomes_an_image_once_and_goes_again() {
	local image pids=() n

	start_containerd
	mkdir -p layer/{bin,etc,new}
	: >layer/bin/.wh.vi
	: >layer/etc/.wh..wh..opq
	echo text >layer/new/a
	ln layer/new/a layer/new/b
	ln -s /etc/shadow layer/new/link
	mkfifo layer/new/fifo
	chown 5:6 layer/new/a
	chmod 4750 layer/new/a
	touch -d @1000 layer/new/a
	tar -C layer --numeric-owner -cf layer.tar bin etc new
	import_for_ctr layered layer.tar
	chaos image list --json | jq -r '.[].names[]' | sort >before
	for n in 1 2; do
		ctr run --rm "${RUNTIME[@]}" layered:image "n$n" sh -c 'echo $(ls /etc /bin/vi 2>/dev/null) \
			$(stat -c "%u:%g %a %h %Y" /new/b) $(cat /new/b) $(readlink /new/link) $(stat -c %F /new/fifo)' >"out$n" &
		pids+=($!)
	done
	for n in 1 2; do
		ends_with 0 "${pids[n - 1]}"
		same "$(<"out$n")" "/etc: hostname hosts resolv.conf 5:6 4750 2 1000 text /etc/shadow fifo"
	done
	ctr run -d --null-io "${RUNTIME[@]}" layered:image web sleep 9999
	image=$(chaos list --long default.web | jq -r '.[0].config.image')
	same "$(chaos image list --json | jq -r '.[].names[]' | sort | comm -13 before -)" "$image"
	echo "image = '$image'; vif = []" >pool.cfg
	chaos pool add pool.cfg 1
	ctr run --rm "${RUNTIME[@]}" layered:image pooled true
	same "$(chaos pool list --json | jq '.[0].hits')" 1
	ctr task delete --force web
	ctr container delete web
	ctr image remove --sync layered:image
	containerd-shim-chaos-v2 prune
	contains "$(chaos image list)" "$image"
	chaos pool remove pool.cfg
	job last true
	eventually is_pruned "$image"
	end_test
}

is_pruned() {
	lacks "$(chaos image list && ls /var/lib/chaos/containerd)" "${1#*:}"
}
