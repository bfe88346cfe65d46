# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# shellcheck disable=SC2016 # The pods and jq expand their own.
# Both hosts as the nodes of a real control plane.

# shellcheck source=tests/system/kubernetes/node.sh
. /share/node.sh

FIRST=127.0.1.1 SECOND=127.0.1.2
PODS=api/v1/namespaces/default/pods

on_second() {
	on peer bash -c 'shopt -s nullglob; PATH=/share/tools:$PATH
		. /share/checks.sh; . /share/node.sh; "$@"' bash "$@" </dev/null
}

# ask PATH FILTER: kubectl takes seconds to start here.
ask() {
	curl -sSfk -H 'Authorization: Bearer lab' "https://198.19.2.2:6443/$1" | jq -r "$2"
}

# answers PATH FILTER TEXT
answers() {
	same "$(ask "$1" "$2")" "$3"
}

explain() {
	[[ -e passed ]] || kubectl get events -o custom-columns=OF:involvedObject.name,WHAT:message | tail -n 14
	[[ -e passed ]] || grep -h '^[EF][0-9]' /var/log/kubelet.log | tail -n 5
}

need_cluster() {
	trap explain EXIT
	[[ ! -e /run/kubelet.yaml ]] || return 0
	cp /share/kubectl /opt/tools
	on_second start_node 2 &
	local second=$!
	start_node 1
	wait $second
	in_time answers api/v1/nodes '[.items[].status.conditions[] | select(.type == "Ready").status] | join(" ")' "True True"
	kubectl apply -f $SHIPPED/runtime-class.yaml -f $SHIPPED/memory-policy.yaml
}

web_runs_on() {
	answers "$PODS?labelSelector=app=web" \
		'[.items[] | if any(.status.conditions[]?; .type == "Ready" and .status == "True") then .spec.nodeName else "unready" end] | sort | join(" ")' "$*"
}

# inside POD CONTAINER COMMAND
inside() {
	kubectl exec "$1" -c "$2" -- sh -c "$3"
}

greets() {
	same "$(inside "$1" beside 'echo $(cat /page/greeting) $(cat /etc/greeting)')" "$2"
}

has_event() {
	contains "$(ask "api/v1/namespaces/default/events?fieldSelector=involvedObject.name=$1" '.items[].message')" "$2"
}

fetches() {
	same "$(curl -sS --max-time 20 "$1")" "$2"
}

test_a_deployment_runs_in_guests_on_both_nodes() {
	local one two address plain

	need_cluster
	kubectl apply -f /share/web.yaml
	in_time web_runs_on $FIRST $SECOND
	in_time answers $PODS/plain .status.phase Running
	one=$(ask "$PODS?labelSelector=app=web&fieldSelector=spec.nodeName=$FIRST" '.items[0].metadata.name')
	two=$(ask "$PODS?labelSelector=app=web&fieldSelector=spec.nodeName=$SECOND" '.items[0].metadata.name')
	address=$(ask "$PODS/$two" .status.podIP) plain=$(ask $PODS/plain .status.podIP)
	matches "$(chaos list --json | jq -r '.[1:][] | "\(.name) \(.memory_mib)"')" "^default\.$one\.[0-9a-f]{12} 9[0-9]\$"
	answers "$PODS/$one" '.status.initContainerStatuses[0].state.terminated.message' filled

	same "$(inside "$one" server "wget -qO- $address:8080 $plain; echo out >/host/note")" "$two"$'\nhello'
	same "$(</srv/pods/part/note)" out
	same "$(inside plain web "wget -qO- $address:8080")" "$two"
	same "$(kubectl logs "$two" -c beside)" "in xen"
	same "$(inside "$two" beside 'echo $(id -u) $(grep -E "^(CapEff|NoNewPrivs|Seccomp):" /proc/self/status) \
		$(od -An -tx1 /key/bytes) $(stat -Lc %a:%g /key/bytes) $(touch /tmp/new 2>&1) \
		$(cat /var/run/secrets/kubernetes.io/serviceaccount/namespace)')" \
		"1000 CapEff: 0000000000000000 NoNewPrivs: 1 Seccomp: 2 00 ff 0a 80 440:50 touch: /tmp/new: Read-only file system default"

	# That server listens only on the pod's loopback. As under runc, a subPath gets no update.
	kubectl patch configmap page -p '{ "data": { "greeting": "second" } }'
	kubectl port-forward "$two" 8081:81 &
	in_time fetches 127.0.0.1:8081 "$two"
	kill $!
	in_time greets "$one" "second first"

	daemon restart containerd chaosd xendevd
	in_time fetches "$(ask "$PODS/$one" .status.podIP):8080" "$one"
	in_time greets "$one" "second first"
	answers "$PODS/$one" '[.status.containerStatuses[].restartCount] | add' 0

	# The kubelet gives a pod whose guest has crashed another, with the same emptyDir.
	inside "$one" server 'echo kept >/pages/note; sync'
	chaos destroy "$(chaos list --json | jq -r '.[1].name')"
	in_time answers "$PODS/$one" '[.status.containerStatuses[] | select(.ready).restartCount] | add' 2
	in_time fetches "$(ask "$PODS/$one" .status.podIP):8080/note" kept

	# The other pod is evicted for what it writes there, and replaced.
	inside "$two" server 'head -c 20000000 /dev/zero >/pages/large; sync'
	in_time has_event "$two" 'exceeds the limit "16Mi"'
	kubectl delete pod "$two"
	in_time web_runs_on $FIRST $SECOND

	kubectl drain $FIRST --force --delete-emptydir-data
	in_time web_runs_on $SECOND $SECOND
	in_time pods_are_gone
	kubectl uncordon $FIRST
	kubectl delete --ignore-not-found --wait=false -f /share/web.yaml
	in_time answers $PODS '.items | length' 0
	in_time on_second pods_are_gone
	on_second eval 'cd $SHELF && chaos baked remove run-*'
	in_time on_second host_is_clean
	: >passed
}

# run_pod NAME SPEC: with these fields of its spec, and one container with this memory limit.
run_pod() {
	kubectl run "$1" --image box:image --image-pull-policy Never --override-type strategic --overrides "{ \"spec\": {
		\"runtimeClassName\": \"chaos\", \"terminationGracePeriodSeconds\": 1, ${3:+$3,}
		\"containers\": [ { \"name\": \"$1\", \"resources\": { \"limits\": { ${2:+\"memory\": \"$2\"} } } } ] } }" -- sleep 9999
}

test_the_scheduler_knows_what_xen_has() {
	local free allocatable

	need_cluster
	free=$(chaos info --json | jq .free_memory)
	allocatable=$(ask api/v1/nodes/$FIRST .status.allocatable.memory | numfmt --from=iec-i --to-unit=Mi)
	((allocatable <= free && allocatable > free - 160)) || fail "$allocatable MiB are offered, and $free are free"
	answers api/v1/nodes/$FIRST .status.capacity.cpu "$(chaos info --json | jq .nr_cpus)"

	refused "needs a memory limit" run_pod unlimited ""
	run_pod host 16Mi '"hostNetwork": true'
	# It is larger than Dom0, and a second does not fit beside it.
	run_pod large 1400Mi "\"nodeSelector\": { \"kubernetes.io/hostname\": \"$FIRST\" }"
	run_pod more 400Mi "\"nodeSelector\": { \"kubernetes.io/hostname\": \"$FIRST\" }"
	in_time answers $PODS/large .status.phase Running
	in_time has_event more "Insufficient memory"
	in_time has_event host "a guest cannot share the host's network namespace"
	kubectl delete pod more large host
	in_time pods_are_gone

	# The node takes no more pods once Dom0 itself runs short.
	mount -t tmpfs -o size=100% none /mnt
	fallocate -l "$(awk '/^MemTotal/ { spare = $2 / 10 } /^MemAvailable/ { print int($2 - spare) }' /proc/meminfo)K" /mnt/filler
	in_time answers api/v1/nodes/$FIRST '.status.conditions[] | select(.type == "MemoryPressure").status' True
	umount /mnt
	: >passed
}
