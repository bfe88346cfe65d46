# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# shellcheck disable=SC2016 # The guests expand their own commands.
# Pods, made with ctr as the CRI would make them. tests/system/kubernetes has the real thing.

# shellcheck source=tests/system/containers/tasks.sh
. /share/tasks.sh

# sandbox ID [OPTION...]: with 64 MiB, and the address 198.19.7.2 behind a gateway, as Calico gives it.
sandbox() {
	ip netns add "$1"
	ip -batch - <<-END
		link add cali0 mtu 1400 up type veth peer eth0 mtu 1400 netns $1
		address add 198.19.7.1/32 dev cali0
		route add 198.19.7.2 dev cali0
	END
	ip -n "$1" -batch - <<-END
		link set eth0 up
		address add 198.19.7.2/32 dev eth0
		route add 198.19.7.1 dev eth0
		route add default via 198.19.7.1
	END
	idle_task "$1" --with-ns "network:/run/netns/$1" --annotation $CRI.container-type=sandbox \
		--annotation $CRI.sandbox-memory=$((64 << 20)) --hostname "$1" "${@:2}"
}

remove_sandbox() {
	ctr task delete --force "$1" 2>/dev/null || :
	ctr container delete "$1"
	ip link delete cali0
	ip netns delete "$1"
}

# publish DIRECTORY VERSION TEXT: as the kubelet writes a configMap.
publish() {
	mkdir -p "$1/..$2"
	echo "$3" >"$1/..$2/key"
	ln -sfn ..data/key "$1/key"
	ln -s "..$2" "$1/..data_tmp"
	mv -T "$1/..data_tmp" "$1/..data"
}

serves() {
	same "$(curl -sS --max-time "$PATIENCE" "$1")" "$2"
}

bound() {
	echo "type=bind,src=$PWD/pods/uid/$1,dst=$2,options=rbind"
}

test_the_containers_of_a_pod_share_one_guest() {
	local scratch=volumes/kubernetes.io~empty-dir/scratch map=volumes/kubernetes.io~configmap/map

	start_containerd
	mkdir -p "pods/uid/$scratch"
	publish "pods/uid/$map" 1 first
	sandbox pod
	member pod box server -d --null-io --mount "$(bound $scratch /data)" --mount "$(bound $map /map)" '
		hostname >/data/name; httpd -p 127.0.0.1:81 -h /data; exec httpd -f -h /map'
	eventually serves 198.19.7.2/key first
	same "$(member pod box client --rm --mount "$(bound $scratch /also)" '
		echo $(cat /also/name /sys/class/net/eth0/mtu) $(wget -qO- 127.0.0.1/key) $(ip route | cut -d " " -f 1) $$')" \
		"pod 1400 first default 198.19.7.1 1"
	[[ ! -e pods/uid/$scratch/name ]]
	same "$(chaos list --json | jq -r 'map(.name) | join(" ")')" "Domain-0 default.pod"
	publish "pods/uid/$map" 2 second
	eventually serves 198.19.7.2/key second
	same "$(nsenter --net=/run/netns/pod curl -sS 127.0.0.1:81/name)" pod
	remove_sandbox pod
	eventually has_exited server server 137
	ctr task delete server 2>/dev/null
	ctr container delete server
	end_test
}

# Only in test-all.

test_a_member_that_fails_leaves_its_pod_running() {
	local n

	start_containerd
	fails 1 member nosuch box one --rm true 2>err
	has_line err "pod is not running"
	refused "MiB" idle_task huge --annotation $CRI.container-type=sandbox --annotation $CRI.sandbox-memory=$((8 << 30))
	ctr task delete huge 2>/dev/null
	ctr container delete huge
	sandbox pod
	member pod box idle -d --null-io 'exec sleep 9999'
	refused "sandbox runs no process" ctr task exec --exec-id more pod true
	refused "/nosuch" member pod box one --rm --mount type=bind,src=/nosuch,dst=/x,options=rbind true
	refused "nosuch" member pod box one --rm --cwd /bin/sh/nosuch true
	fails 137 member pod box hog --rm --memory-limit $((16 << 20)) 'exec tail /dev/zero'
	fails 137 member pod box slow --rm --memory-limit $((16 << 20)) "$SLOW_HOG"
	eventually has_line events '/tasks/oom {"container_id":"hog"}'
	fails 137 member pod box greedy --rm 'echo 500 >/proc/self/oom_score_adj; exec tail /dev/zero'

	# Nearly all of the pod's limit can be used, and more processes can run than a guest has conduits.
	member pod box full --rm 'dd if=/dev/zero of=/dev/null bs=60M count=1 status=none'
	for n in {1..20}; do
		ctr task exec -d --exec-id "e$n" idle sleep 9999
	done
	same "$(member pod box one --rm --with-ns "pid:/proc/$(shim_of idle)/ns/pid" 'pidof sleep | wc -w')" 21
	same "$(member pod box one --rm --with-ns "pid:/proc/$(shim_of pod)/ns/pid" 'sleep 9999 & cat /proc/1/cmdline | tr -d "\0"')" /pause
	same "$(member pod box one --rm --with-ns "pid:/proc/$(shim_of pod)/ns/pid" 'pidof sleep | wc -w')" 0
	same "$(member pod box one --rm --cap-add CAP_SYS_PTRACE --with-ns "pid:/proc/$(shim_of pod)/ns/pid" 'ls -A /proc/1/root/..')" ""

	# Neither threads nor directories without end harm the rest.
	member pod box deep --rm 'mkdir -p $(yes d | head -n 1500 | tr "\n" /)'
	same "$(member pod box one --rm --mount type=cgroup2,src=none,dst=/groups 'cat /groups/pod/pids.max')" $((93 * 12))
	task_is idle RUNNING

	# A killed shim takes its pod with it, and the namespace serves the next.
	kill -KILL "$(shim_of pod)"
	eventually has_exited idle idle 137
	eventually has_exited pod pod 137
	eventually is_gone default.pod
	ctr container delete idle
	job again --with-ns network:/run/netns/pod 'ping -c 1 -w 20 198.19.7.1' >/dev/null
	remove_sandbox pod
	end_test
}

# takes_kib DIRECTORY TEST: of the space that the kubelet would count.
takes_kib() {
	test "$(du -sk "$1" | cut -f 1)" "${@:2}"
}

test_an_empty_dir_outlasts_its_guest_and_the_host_sees_what_a_pod_writes() {
	local scratch=volumes/kubernetes.io~empty-dir/scratch upper

	start_containerd
	install -d -m 2770 -g 50 "pods/uid/$scratch"
	sandbox pod
	member pod box idle -d --null-io --mount "$(bound $scratch /data)" 'exec sleep 9999'
	upper=$(ctr snapshot mounts /mnt idle | grep -o 'upperdir=[^,]*' | cut -d = -f 2)
	takes_kib "pods/uid/$scratch" -lt 512
	takes_kib "$upper" -lt 512
	ctr task exec --exec-id fill idle sh -c 'echo synced >/data/first
		head -c 20000000 /dev/zero | tee /data/large >/large; sync'
	takes_kib "pods/uid/$scratch" -gt 19000
	takes_kib "$upper" -gt 19000
	ctr task exec --exec-id clear idle sh -c 'rm /data/large /large; sync'
	eventually takes_kib "pods/uid/$scratch" -lt 2048
	eventually takes_kib "$upper" -lt 2048

	chaos destroy default.pod
	eventually has_exited idle idle 137
	ctr task delete idle 2>/dev/null
	takes_kib "$upper" -lt 8
	ctr container delete idle
	remove_sandbox pod

	# A sandbox that is stopped keeps what has not been synced too.
	sandbox pod
	member pod box one --rm --mount "$(bound $scratch /data)" 'echo cached >/data/second'
	remove_sandbox pod
	sandbox pod
	same "$(member pod box one --rm --mount "$(bound $scratch /data)" 'echo $(cat /data/*) $(stat -c %a:%g /data)')" \
		"synced cached 2770:50"
	remove_sandbox pod
	end_test
}

test_a_sub_path_stays_within_its_volume() {
	local scratch=volumes/kubernetes.io~empty-dir/scratch part=volume-subpaths/scratch/one/0

	start_containerd
	mkdir -p "pods/uid/"{$scratch/a/b,$part}
	mount --bind "pods/uid/$scratch/a/b" "pods/uid/$part"
	sandbox pod
	member pod box one --rm --mount "$(bound $part /part)" 'echo text >/part/note'
	member pod box one --rm --mount "$(bound $scratch /all)" 'grep -q text /all/a/b/note && rm -r /all/a && ln -s /run /all/a'
	refused "cannot find ././a/b within its volume" member pod box one --rm --mount "$(bound $part /part)" true
	umount "pods/uid/$part"
	remove_sandbox pod
	end_test
}

test_the_runtimes_own_files_take_no_share() {
	local id n

	start_containerd
	id=$(printf %064d 0)
	mkdir -p "$id" data pods/uid/containers/one
	echo first | tee "$id/hosts" >data/hosts
	: >pods/uid/containers/one/log
	sandbox "$id"
	# There are more containers than a guest has disks, too.
	for n in {1..31}; do
		id=$(printf %064d "$n")
		mkdir -p "$id/volumes/a"
		member "$(printf %064d 0)" box "$id" --rm --read-only --mount "type=bind,src=$PWD/$id/volumes/a,dst=/etc,options=rbind" \
			'grep -q app /etc/passwd && ! test -e /etc/new && touch /etc/new'
	done
	id=$(printf %064d 0)
	touch "$id/hosts"
	same "$(member "$id" box one --rm --mount "type=bind,src=$PWD/$id/hosts,dst=/etc/hosts,options=rbind" \
		--mount "$(bound containers/one/log /log)" 'echo why >/log; echo more >>/etc/hosts; sleep 5; echo $(cat /etc/hosts)')" "first more"
	same "$(<pods/uid/containers/one/log)" why

	# A file of the user's is no copy, which a link could lead elsewhere.
	same "$(member "$id" box one --rm --mount "type=bind,src=$PWD/data,dst=/data,options=rbind" \
		--mount "type=bind,src=$PWD/data/hosts,dst=/etc/hosts,options=rbind" 'ln -sf /etc/passwd /data/hosts; sleep 5; cat /etc/hosts')" first
	remove_sandbox "$id"
	end_test
}

test_only_the_operator_lets_a_namespace_share_memory() {
	local space tenants=()

	start_containerd
	sandbox pod
	same "$(chaos list --long default.pod | jq -r '.[0].config.tenant // ""')" ""
	remove_sandbox pod
	mkdir -p /etc/chaos
	echo 'tenant = "pods"' >/etc/chaos/containerd.cfg
	for space in one two one; do
		sandbox pod --annotation $CRI.sandbox-namespace=$space
		tenants+=("$(chaos list --long default.pod | jq -r '.[0].config.tenant')")
		remove_sandbox pod
	done
	echo 'memroy = 64' >/etc/chaos/containerd.cfg
	refused "/etc/chaos/containerd.cfg:1" job one true
	rm /etc/chaos/containerd.cfg
	matches "${tenants[0]}" '^pods\.'
	same "${tenants[0]}" "${tenants[2]}"
	lacks "${tenants[0]}" "${tenants[1]}"
	end_test
}

guest_image() {
	chaos image list --json | jq -e '.[] | select(any(.names[]; startswith("chaos-pod")))'
}

# An upgrade replaces the files, and the next task then makes another image for its guest.
test_a_pod_outlasts_an_upgrade_of_the_shim_and_of_crun() {
	local file before after

	start_containerd
	sandbox pod
	member pod box idle -d --null-io 'exec sleep 9999'
	before=$(guest_image)
	for file in /usr/bin/{crun,containerd,containerd-shim-chaos-v2} /usr/lib/chaos/chaos-pod; do
		cp "$file" "$file.new"
		echo newer >>"$file.new"
		mv "$file.new" "$file"
	done
	daemon restart containerd chaosd
	same "$(job new 'echo new')" new
	after=$(guest_image)
	lacks "$after" "$before"
	same "$(member pod box one --rm hostname)" pod
	same "$(ctr task exec --exec-id more idle pidof sleep)" 1
	ctr task delete --force idle 2>/dev/null
	ctr container delete idle
	remove_sandbox pod
	end_test
}

test_one_pool_serves_every_image() {
	start_containerd
	containerd-shim-chaos-v2 prepare
	echo 'image = "chaos-pod"; memory = 93; vif = [ "script=vif-none" ]' >pool.cfg
	chaos pool add pool.cfg 1
	sandbox pod
	member pod box one --rm 'ping -c 1 -w 20 198.19.7.1' >/dev/null
	same "$(chaos pool list --json | jq '.[0].hits')" 1
	chaos pool remove pool.cfg
	remove_sandbox pod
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
	sandbox pod
	chaos image list --json | jq -r '.[].names[]' | sort >before
	for n in 1 2; do
		member pod layered "n$n" --rm 'echo $(ls /etc/passwd /bin/vi 2>/dev/null) \
			$(stat -c "%u:%g %a %h %Y" /new/b) $(cat /new/b) $(readlink /new/link) $(stat -c %F /new/fifo)' >"out$n" &
		pids+=($!)
	done
	for n in 1 2; do
		ends_with 0 "${pids[n - 1]}"
		same "$(<"out$n")" "5:6 4750 2 1000 text /etc/shadow fifo"
	done
	image=$(chaos image list --json | jq -r '.[].names[]' | sort | comm -13 before -)
	matches "$image" '^containerd:[0-9a-f]+$'
	containerd-shim-chaos-v2 prune
	contains "$(chaos image list)" "$image"
	ctr image remove --sync layered:image
	remove_sandbox pod
	eventually is_pruned "$image"
	end_test
}

is_pruned() {
	lacks "$(chaos image list && ls /var/lib/chaos/containerd)" "${1#*:}"
}
