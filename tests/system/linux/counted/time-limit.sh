# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a Linux guest gave up before whoever waits for it, or did not say why.

# Only in test-all.

readonly SLOW_GUEST=/usr/share/chaos/examples/tinyx-noop.cfg

test_slow_server_gets_the_callers_time() {
	chaos create --wait --timeout 200 $SLOW_GUEST name=g \
		'extra+=tinyx.ready=80 tinyx.run="sleep 70; cat /sys/hypervisor/noxs/ready_*; httpd -f"'
	eventually logged g 200000
}

test_time_out_names_what_the_guest_waits_for() {
	refused "waiting for the application to listen on port 80" \
		chaos create --wait --timeout 10 $SLOW_GUEST name=g \
		'extra+=tinyx.ready=80 tinyx.run="while sleep 2; do echo chatter; done"'
}

test_slow_hook_gets_the_callers_time() {
	echo 'baked = "idle"' >copy.cfg
	chaos bake $SLOW_GUEST idle
	chaos create --wait --timeout 200 copy.cfg name=g 'extra=tinyx.copy="sleep 50"'
	refused "waiting for tinyx.copy" \
		chaos create --wait --timeout 10 copy.cfg name=h 'extra=ip=198.18.0.3/16 tinyx.copy="sleep 50"'
}
