# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if chaos stayed deaf after xenstored has restarted, or blamed something else.
#
# Its name makes it the last of its boot, as Dom0's kernel loses its watches for good.

# Only in test-all.

restart_xenstored() {
	local pid

	pid=$(</run/xenstore.pid)
	kill -KILL "$pid"
	eventually test ! -e "/proc/$pid/exe"
	oxenstored --pid-file /run/xenstore.pid
	eventually xenstore-exists /
}

# The kernel keeps the entries of the back ends that it had.
host_is_clean() {
	local left=(/sys/class/net/vif* /sys/block/loop*/loop/backing_fil[e]
		/run/chaos/{domains,names,uuids,pending,restarting,shells}/*)

	same "${left[*]}" "" && same "$(census domains)" 1
}

test_chaos_carries_on_after_xenstored_restarts() {
	# A wait for the kernel would end with another message.
	local deaf="xenstored has restarted, so Dom0's kernel sees no new devices"

	truncate -s 1M disk
	chaos create --wait "$DAYTIME" store=xenstore disk=disk,raw,xvda,rw
	probe old ready --wait store=xenstore
	chaos pool add "$NOOP" 1 store=xenstore
	chaos doctor >report
	probe named ready
	restart_xenstored
	[[ $STORE != noxs ]] || eventually xenstore-exists "/local/domain/$(field named id)/name"
	fails 1 chaos doctor >report
	contains "$(grep ^fault report)" "xenstored     it has restarted"

	# The pool's shell is one that the new xenstored does not know.
	chaos create --wait "$NOOP" store=xenstore
	chaos events >seen &
	trap 'kill $! 2>/dev/null || true' EXIT
	probe new "sleep=1000 ready" store=xenstore
	eventually grep -q 'ready .* new' seen
	chaos shutdown new
	eventually is_gone new

	xl destroy "$(field old id)" || true
	eventually is_gone old

	refused "xenstored has restarted" chaos shutdown daytime
	refused "$deaf" chaos create "$DAYTIME" name=second store=xenstore extra=ip=198.18.0.3/16
	truncate -s 1M other
	refused "$deaf" chaos create "$NOOP" name=second store=xenstore disk=other,raw,xvda,rw
	refused "$deaf" chaos network-attach noop
	tells_the_time 198.18.0.2
	chaos destroy daytime
}
