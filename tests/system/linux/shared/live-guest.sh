# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# A Linux guest, "g", that runs a shell on an open TCP connection. A boot gets this file with
# `--with`, and a suite sources it from /share.
#
#     start_live_guest pvh
#     (save and restore it, or migrate it)
#     guest_has_lost_nothing
#     guest_has_the_time

GUEST_ADDRESS=198.18.0.2

# start_live_guest TYPE [ARGUMENT...]
# The slop thins out the ticks of several vCPUs, which can take all of a busy emulator's time.
start_live_guest() {
	chaos create --wait /usr/share/chaos/examples/tinyx-noop.cfg name=g "type=$1" memory=40 \
		'extra+=tinyx.run="nc -ll -p 23 -e /bin/sh" tinyx.ready=23 xen_timer_slop=20M' \
		"${@:2}"
	connect_to_guest
}

# bake_live_guest [ARGUMENT...]: as the image "live", for which ./copy.cfg starts "g".
bake_live_guest() {
	printf '%s\n' 'name = "g"' 'baked = "live"' >copy.cfg
	chaos bake /usr/share/chaos/examples/tinyx-noop.cfg live type=pvh \
		'extra+=tinyx.run="nc -ll -p 23 -e /bin/sh" tinyx.ready=23 xen_timer_slop=20M' "$@"
}

# A new connection has a new shell, which counts from 0.
connect_to_guest() {
	counted=0
	exec {guest}<>/dev/tcp/$GUEST_ADDRESS/23
}

# in_guest COMMAND: print its output, and return its status.
in_guest() {
	local line

	printf '{ %s\n} </dev/null 2>&1; echo "status=$?"\n' "$1" >&"$guest"
	while read -r -t "$PATIENCE" -u "$guest" line; do
		if [[ $line == *status=* ]]; then
			printf %s "${line%status=*}"
			return "${line##*status=}"
		fi
		echo "$line"
	done
	# No command in the guest ends so, and `fails` must not take silence for its failure.
	fail "the guest did not answer: $1" || return 255
}

# guest_says COMMAND OUTPUT
guest_says() {
	same "$(in_guest "$1")" "$2"
}

# The connection still works, and the counter in the shell's memory goes on from where it was.
guest_has_lost_nothing() {
	counted=$((counted + 1))
	# shellcheck disable=SC2016
	guest_says 'echo $((counter += 1))' $counted
}

# A guest gets its time from Xen, whose clock is a few seconds off Dom0's in the lab.
guest_has_the_time() {
	local before=$EPOCHSECONDS told

	told=$(in_guest 'date +%s')
	((before - 30 <= told && told <= EPOCHSECONDS + 30)) ||
		fail "the guest's time is $told, and ours went from $before to $EPOCHSECONDS"
}

guest_kernel_is_untroubled() {
	guest_says 'dmesg | grep -E "WARNING:|BUG|I/O error|noxs:|Unable to" || true' ""
}
