# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if Debian's Ganeti, with its default parameters, could tell chaos from xl.

# On stock Xen, only in test-all.

# shellcheck source=tests/system/peer/shared/two-hosts.sh
. /share/two-hosts.sh
# shellcheck source=tests/system/linux/shared/live-guest.sh
. /share/live-guest.sh

INSTANCE=web.example.org
PEER_ADDRESS=198.19.1.2

# Ganeti's bridge, kernel and port, and the settings of docs/guides/from-xl.md.
become_node() {
	stand_in_for_xl
	ip link set xenbr0 name xen-br0
	# The guest does not announce its address, which an earlier test's guest may have had.
	ip neighbour flush dev xen-br0
	mkdir -p /boot
	cp /usr/share/chaos/images/tinyx-noop/kernel /boot/vmlinuz-3-xenU
	cp $CONF $CONF.kept
	printf '%s\n' 'incoming_kernels = [ "/boot" ]' 'incoming_bridges = [ "xen-br0" ]' \
		'incoming_disks = [ "/var/run/ganeti/instance-disks", "/share" ]' >$CONF
	daemon stop chaosd
	daemon start chaosd
}

cease_to_be_node() {
	give_xl_its_name_back
	[[ ! -e /sys/class/net/xen-br0 ]] || ip link set xen-br0 name xenbr0
	rm -f /etc/xen/$INSTANCE*
}

on_both() {
	on_peer eval ". /share/suites/ganeti.sh; set -e; $1" &
	"$1"
	wait $!
}

# Python takes long to start here, so each host has one process for all of a test's calls.
start_cluster() {
	trap 'on_both cease_to_be_node' EXIT
	on_both become_node
	cp /share/ganeti/disk.img /share/instance.img
	mkfifo {lab,peer}.{in,out}
	/share/ganeti-node <lab.in >lab.out &
	on peer /share/ganeti-node <peer.in >peer.out &
	# shellcheck disable=SC2034 # `ask` finds them by name.
	exec {to_lab}>lab.in {from_lab}<lab.out {to_peer}>peer.in {from_peer}<peer.out
}

# ask HOST EXPRESSION: sets `answer`.
ask() {
	local to=to_$1 from=from_$1

	echo "$2" >&"${!to}"
	read -r -t $((5 * PATIENCE)) -u "${!from}" answer
}

# answers HOST EXPRESSION [JSON]
answers() {
	ask "$1" "$2" && same "$answer" "${3:-null}"
}

# Linux gives a few pages back, in exchange for those that it shares with Xen.
has_memory() {
	answers "$1" "$2 - xen.GetInstanceInfo(instance.name)[2] in (0, 1)" true
}

is_up() {
	ping -q -c 1 -w 1 $GUEST_ADDRESS >/dev/null && (: <>/dev/tcp/$GUEST_ADDRESS/23)
}

test_ganeti_starts_lists_balloons_migrates_and_stops() {
	local config

	start_cluster
	answers lab "xen.StartInstance(instance, disks, False)"
	answers lab "xen.ListInstances()" "[\"$INSTANCE\"]"
	eventually is_up
	connect_to_guest
	guest_has_lost_nothing
	has_memory lab 56
	answers lab "xen.BalloonInstanceMemory(instance, 44)"
	eventually has_memory lab 44

	ask lab "xen.MigrationInfo(instance)"
	config=$answer
	answers peer "xen.AcceptInstance(instance, $config, '$PEER_ADDRESS')"
	eventually on peer grep -q ':1F42 0*:0000 0A' /proc/net/tcp
	answers lab "xen.MigrateInstance('cluster', instance, '$PEER_ADDRESS', True)"
	answers peer "xen.FinalizeMigrationDst(instance, $config, True)"
	answers lab "xen.FinalizeMigrationSource(instance, True, True)"
	answers lab "xen.ListInstances()" "[]"
	answers peer "xen.ListInstances()" "[\"$INSTANCE\"]"
	guest_has_lost_nothing
	has_memory peer 44

	answers peer "xen.StopInstance(instance, timeout=$((4 * PATIENCE)))"
	answers peer "xen.GetAllInstancesInfo()" "[]"
	contains "$(on peer chaos logs $INSTANCE)" "reboot: Power down"
}

# Only in test-all.
test_ganeti_verifies_consoles_reboots_and_survives_a_failed_migration() {
	local id

	start_cluster
	answers lab "xen.Verify(hvparams)"
	answers lab "[xen.GetNodeInfo()[key] for key in ('cpu_total', 'cpu_dom0', 'memory_total', 'hv_version')]" \
		"[1, 1, $(chaos info total_memory), [4, 20]]"

	# The console's wrapper unpauses the instance.
	answers lab "xen.StartInstance(instance, disks, True)"
	answers lab "xen.GetInstanceConsole(instance, node, group, hvparams, {}).command[1:]" "[\"xl\", \"$INSTANCE\"]"
	/share/ganeti/xen-console-wrapper xl $INSTANCE </dev/null >console &
	eventually grep -q "Run /sbin/init" console
	eventually is_up
	id=$(field $INSTANCE id)
	answers lab "xen.RebootInstance(instance)"
	has_new_id $INSTANCE "$id"
	eventually is_up
	connect_to_guest

	# Nothing listens there.
	ask lab "xen.MigrateInstance('cluster', instance, '$PEER_ADDRESS', True)"
	contains "$answer" "HypervisorError: Failed to migrate"
	answers peer "xen.FinalizeMigrationDst(instance, '', False)"
	answers lab "xen.FinalizeMigrationSource(instance, False, True)"
	guest_has_lost_nothing

	# Ganeti tells a shutdown from within by the domain that stays.
	echo /sbin/poweroff >&"$guest"
	eventually answers lab "xen.ListInstances()" "[]"
	answers lab "hv_base.HvInstanceState.IsShutdown(xen.GetInstanceInfo(instance.name)[4])" true
	answers lab "xen.StopInstance(instance, force=True)"
	is_gone $INSTANCE
}
