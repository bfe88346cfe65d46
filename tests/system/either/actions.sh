# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if an action, a rename or a change lost a guest's memory, name or log, or if
# the events told another story than what happened.

# On stock Xen, only in test-all.

readonly DUMPS=/var/lib/chaos/dump

# The events from now on go to ./stream, until the test's subshell ends.
follow_events() {
	chaos events --json >stream &
	# shellcheck disable=SC2064 # The id is wanted as it is now.
	trap "kill $!" EXIT
	eventually is_following $!
}

is_following() {
	grep -qs '^inotify' /proc/"$1"/fdinfo/*
}

# events_are NAME WORDS
events_are() {
	same "$(jq -rs --arg name "$1" 'map(select(.name == $name).event) | join(" ")' stream)" "$2"
}

test_events_tell_each_guests_life() {
	follow_events
	probe a ready --wait
	eventually events_are a "created ready"
	chaos pause a a
	chaos unpause a
	chaos reboot a
	eventually events_are a "created ready paused unpaused rebooted restarted ready"
	chaos rename a b
	chaos shutdown -w b
	probe quick "ready crash"
	probe dog watchdog
	probe rogue suspend
	eventually events_are b "renamed powered-off destroyed"
	eventually events_are quick "created ready crashed destroyed"
	eventually events_are dog "created watchdog destroyed"
	eventually events_are rogue "created crashed destroyed"

	daemon stop chaosd
	probe alone ready --wait
	chaos destroy alone
	eventually events_are alone "created ready destroyed"
}

test_coredump_actions() {
	probe once "needle-in-memory crash" on_crash=coredump-destroy
	pv_probe again "sleep=300 reboot" on_reboot=coredump-restart
	eventually is_gone once
	same "$(head -c 4 $DUMPS/once.core | tail -c 3)" ELF
	grep -qa needle-in-memory $DUMPS/once.core
	eventually booted_three_times again
	chaos destroy again
	(($(stat -c %s $DUMPS/again.core) > 4 << 20))
	rm $DUMPS/*.core

	mount -t tmpfs -o size=64k full $DUMPS
	probe full crash on_crash=coredump-destroy
	eventually is_gone full
	same "$(ls -A $DUMPS)" ""
	umount $DUMPS
	logged full "no core dump: cannot write to $DUMPS/full.core: No space left"
}

test_rename_restart_keeps_the_last_run() {
	local first second uuid

	read -r first uuid < <(chaos create --wait --json "$DAYTIME" vif=vifname=kept \
		on_reboot=rename-restart | jq -r '"\(.id) \(.uuid)"')
	chaos reboot daytime
	eventually has "daytime-$first" id "$first"
	eventually has_new_id daytime "$first"
	has daytime uuid "$uuid"
	has "$first" state shutdown
	eventually tells_the_time 198.18.0.2

	second=$(field daytime id)
	chaos rename daytime other
	chaos reboot other
	eventually has "other-$second" id "$second"
	is_gone "daytime-$first"
	eventually has_new_id other "$second"
	chaos destroy "other-$second"
	eventually tells_the_time 198.18.0.2
}

test_rename_moves_the_name_and_the_log() {
	probe old "echo ready" --wait
	probe taken ready
	refused "already exists" chaos rename old taken
	refused "name" chaos rename old a/b
	chaos rename old new
	is_gone old
	chaos reboot new
	eventually booted_twice new
	refused 'no guest is named "old"' chaos logs old
	probe old ready --wait
}

booted_twice() {
	same "$(chaos logs "$1" | grep -c cmdline)" 2
}

# Whichever name it has afterwards, the other is free.
test_killed_rename_strands_no_name() {
	local call name other

	for call in pwritev:when=2 renameat; do
		probe one ready -p
		fails 137 strace -o /dev/null -e "inject=$call:signal=KILL" chaos rename one two
		name=$(chaos list --json | jq -r '.[1].name')
		other=one
		[[ $name == two ]] || other=two
		probe $other ready
		chaos destroy one two
	done
}

test_changes_outlast_a_reboot() {
	local id

	truncate -s 1M disk
	id=$(probe p "targets ready" --wait --json maxmem=4 maxvcpus=3 'vif=["", ""]' | jq .id)
	eventually logged p "vcpus: 1"
	refused "more than its maxmem of 4 MiB" chaos mem-set p 5m
	refused "more than its maxvcpus of 3" chaos vcpu-set p 4
	chaos mem-set p 3m
	chaos vcpu-set p 2
	eventually logged p "memory-target: 3072"
	eventually logged p "vcpus: 2"
	chaos network-detach p 0
	chaos block-attach p disk,raw,xvdb,rw
	refused "in use" chaos block-attach p disk,raw,xvdc,rw

	chaos reboot p
	eventually has_new_id p "$id"
	id=$(field p id)
	same "$(echo /sys/class/net/vif*)" "/sys/class/net/vif$id.1"
	same "$(cat /sys/block/loop*/loop/backing_file)" "$PWD/disk"
	has p memory_mib 3
}
