# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# What the suites of containers share.

# shellcheck source=tests/system/linux/shared/container-images.sh
. /share/container-images.sh

# It takes memory in steps so small that Linux always finds room, by dropping the program's own code.
# shellcheck disable=SC2034 # The suites use it.
SLOW_HOG='exec awk "BEGIN { while (1) hoard[i++] = sprintf(\"%1000d\", i) }"'

# The image "box" has BusyBox and no settings. It outlasts the test.
need_box() {
	[[ -e /tmp/has-box ]] || make_busybox_image box
	: >/tmp/has-box
}

# box [OPTION...] COMMAND: run a shell's command in a guest that is then forgotten.
box() {
	chaos run --rm "${@:1:$#-1}" box sh -c "${!#}"
}

# idle_box NAME [OPTION...]
idle_box() {
	same "$(chaos run -d --name "$@" box sleep 9999)" "$1"
}

# inside GUEST COMMAND
inside() {
	chaos exec "$1" sh -c "$2"
}

# has_line FILE TEXT
has_line() {
	grep -qF -- "$2" "$1"
}

# ends_with STATUS PID
ends_with() {
	local status=0

	wait "$2" || status=$?
	same $status "$1"
}

no_guest_is_listed() {
	same "$(chaos list --json | jq -r 'map(.name) | join(" ")')" Domain-0
}

REGISTRY=127.0.0.1:5000

registry_answers() {
	curl -sf http://$REGISTRY/v2/ >/dev/null
}

# publish NAME SOURCE
publish() {
	printf '%s\n' 'version: 0.1' "storage: { filesystem: { rootdirectory: $PWD/store } }" \
		"http: { addr: '$REGISTRY' }" >registry.yml
	docker-registry serve registry.yml &>registry.log &
	# shellcheck disable=SC2064 # The variable is gone by then.
	trap "kill $!" EXIT
	eventually registry_answers
	skopeo --insecure-policy copy -q --dest-tls-verify=false "$2" "docker://$REGISTRY/$1"
}
