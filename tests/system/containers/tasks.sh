# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# What the suites of containerd's shim share. containerd runs only during their tests.

# shellcheck source=tests/system/containers/boxes.sh
. /share/boxes.sh

RUNTIME=(--runtime io.containerd.chaos.v2)
CRI=io.kubernetes.cri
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
	ctr container list -q | xargs -r env ctr container delete
	daemon stop containerd
	[[ -e passed ]] || grep -vE 'level=info|cleaning up after|load cni|copy shim log' /var/log/containerd.log | tail -n 8 || :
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

# member POD IMAGE ID [OPTION...] COMMAND
member() {
	ctr run "${RUNTIME[@]}" --annotation $CRI.container-type=container --annotation "$CRI.sandbox-id=$1" \
		--annotation $CRI.sandbox-uid=uid "${@:4:$#-4}" "$2:image" "$3" sh -c "${!#}"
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
	local left=("${BUNDLES%/*}"/*/* /run/containerd/s/* /var/log/chaos/{default,moby}.* /run/chaos/names/*
		/sys/class/net/vif* /sys/bus/noxs/devices/vbd-*)

	same "${left[*]}" "" && fails 1 pgrep -r R,S,D '^(containerd-shim|9p-)' && lacks "$(</proc/mounts)" overlay
}

end_test() {
	eventually nothing_is_left
	: >passed
}

# ctr gives a container that is made from a spec no snapshot, so the spec takes the place of a task's.
job_from_spec() {
	printf '#!/bin/sh\ncase "$*" in *start) cp %s config.json ;; esac\nexec containerd-shim-chaos-v2 "$@"\n' \
		"$PWD/$1" >swap
	chmod +x swap
	ctr run --rm --runtime "$PWD/swap" box:image swapped true
}
