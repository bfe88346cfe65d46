# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a vif's interface, which others can still hold, outlived its parent device.

readonly TRACING=/sys/kernel/tracing

stop_tracing() {
	echo 0 >$TRACING/events/kprobes/enable
	: >$TRACING/kprobe_events
}

frees_were() {
	same "$(grep -oE 'interface:|parent: .*"vif-' $TRACING/trace | cut -d : -f 1 | xargs)" "$1"
}

test_vif_is_freed_before_its_parent() {
	[[ -e $TRACING/trace ]] || mount -t tracefs tracefs $TRACING
	chaos create --wait "$DAYTIME"
	# A device starts with its name.
	printf '%s\n' 'p:interface free_netdev' 'p:parent noxs:release_backend name=+0(+0(%di)):string' \
		>$TRACING/kprobe_events
	trap stop_tracing EXIT
	echo 1 >$TRACING/events/kprobes/enable
	chaos destroy daytime
	eventually frees_were "interface parent"
}

vif_threads_are() {
	same "$(pgrep -cx noxs-vif || true)" "$1"
}

test_spare_threads_serve_a_vif_and_go_with_the_module() {
	local spares id

	chaos create --wait "$DAYTIME"
	chaos destroy daytime
	eventually vif_threads_are 2
	spares=$(pgrep -x noxs-vif)
	chaos create --wait "$DAYTIME"
	tells_the_time 198.18.0.2
	eventually vif_threads_are 4
	chaos destroy daytime
	for id in $spares; do
		eventually test ! -e "/proc/$id"
	done
	eventually rmmod noxs_netback
	vif_threads_are 0
	modprobe noxs-netback
}
