# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# The two sandboxes of libchaos/examples, as a user installs them. The harness sees to it that no
# domain, layer or device is left.

# shellcheck source=tests/system/containers/boxes.sh
. /share/boxes.sh

need_python() {
	[[ -e /tmp/has-python ]] || chaos image import /share/python.tar python
	: >/tmp/has-python
}

# serves_200_requests COMMAND...
serves_200_requests() {
	local server line logs

	need_python
	mkfifo ready
	"$@" --image python --port 0 >ready &
	server=$!
	# shellcheck disable=SC2064 # The variable is gone by then.
	trap "kill -KILL $server 2>/dev/null || true" EXIT
	read -r line <ready
	python3 /share/sandbox_client.py "${line##*:}" >notes
	same "$(chaos list --json | jq length)" 2
	kill $server
	ends_with 0 $server
	no_guest_is_listed
	logs=(/var/log/xen/console/*sandbox-*)
	same "${logs[*]}" ""
}

test_python_sandbox() {
	cp -R /share/installed/python .
	same "$(PYTHONPATH=python python3 -c 'import chaos; print(chaos.__path__[0])')" "$PWD/python/chaos"
	serves_200_requests env PYTHONPATH=python /usr/share/doc/libchaos-dev/examples/sandbox/sandbox.py
}

test_go_sandbox() {
	cp /share/installed/sandbox .
	serves_200_requests ./sandbox
}
