# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a Linux guest hung, ended without saying why, or was ready too early.

readonly TINYX_NOOP=/usr/share/chaos/examples/tinyx-noop.cfg

# busybox_guest COMMAND [ARGUMENT...]
busybox_guest() {
	chaos create $TINYX_NOOP name=g "extra+=tinyx.run=\"$1\"" "${@:2}"
}

size_of() {
	du -sb "/usr/share/chaos/images/$1" | cut -f1
}

test_shipped_images_are_small() {
	(($(size_of tinyx-noop) <= 5000000))
	(($(size_of tinyx-nginx) <= 12000000))
}

test_noop_boots_in_32_mib_and_shuts_down() {
	local type

	same "$(chaos config $TINYX_NOOP | jq .memory_mib)" 32
	for type in pv pvh; do
		chaos create --wait $TINYX_NOOP type=$type
		ping -q -c 1 -w "$PATIENCE" 198.18.0.2
		chaos shutdown -w tinyx-noop
		logged tinyx-noop "tinyx: powering off"
	done
}

# Only in test-all.
test_reboot_starts_it_again() {
	local id

	id=$(busybox_guest 'nc -l -p 9; reboot; sleep 1000' --wait --json extra+=tinyx.ready=9 | jq .id)
	: </dev/tcp/198.18.0.2/9
	eventually has_new_id g "$id"
	eventually ping -q -c 1 -w 1 198.18.0.2
}

test_last_address_wins_and_the_exit_is_reported() {
	busybox_guest 'ip route; cat /etc/resolv.conf; exit 7' \
		"extra+=ip=198.18.0.9/24 gw=198.18.0.1 dns=198.18.0.1,198.18.0.3"
	eventually is_gone g
	logged g "198.18.0.0/24 dev eth0 scope link  src 198.18.0.9"
	logged g "default via 198.18.0.1"
	logged g "nameserver 198.18.0.3"
	logged g "the application exited with status 7"
}

test_bad_address_is_named() {
	refused "before it was ready" chaos create --wait $TINYX_NOOP name=g extra+=ip=198.18.0.2/33
	logged g "ip=198.18.0.2/33: expected ADDRESS/PREFIX"
}

# Only in test-all.
test_ready_waits_for_the_port() {
	busybox_guest 'httpd -p 81; sleep 3; echo late >index.html; httpd -f' --wait extra+=tinyx.ready=80
	same "$(curl -sSf -m "$PATIENCE" http://198.18.0.2/)" late
}

# Only in test-all.
test_program_that_is_no_server_gets_ready_and_orphans_are_reaped() {
	busybox_guest "(true &); sleep 0.5; echo zombies: \$(ps -o stat | grep -c Z); sleep 1000" \
		--wait extra+=tinyx.ready=auto
	eventually logged g "zombies: 0"
}

# Only in test-all.
test_application_that_will_not_stop_is_killed() {
	busybox_guest "trap 'echo asked' TERM; echo armed; while :; do sleep 1; done"
	eventually logged g armed
	chaos shutdown -w g
	logged g asked
	logged g "did not stop"
}

# Only in test-all.
test_too_little_memory_is_explained() {
	local nginx=/usr/share/chaos/examples/tinyx-nginx.cfg

	refused "too little memory" env -C /share/linux/large chaos create --wait vm.cfg name=g memory=96
	logged g "too little memory: the initramfs was only partly unpacked"
	refused "deadlocked on memory" chaos create --wait $nginx name=g memory=32
	logged g "deadlocked on memory"
	refused "too little" chaos create --wait $nginx name=g memory=12
}

# Only in test-all.
test_quote_in_a_command_is_refused() {
	local command

	for command in 'echo "ran away"' 'echo \"ran\"' 'echo " ran "'; do
		refused 'tinyx.run needs a " at each end' busybox_guest "$command" --wait
		eventually is_gone g
	done
}

# Only in test-all.
test_log_has_only_what_happened() {
	local type

	for type in pv pvh; do
		busybox_guest 'kill -KILL $$' type=$type extra+=tinyx.ready=start
		eventually is_gone g
		same "$(chaos logs g | grep -v '^tinyx: ready')" "tinyx: the application was ended by signal 9
tinyx: powering off
reboot: Power down"
	done
	busybox_guest 'exec tail /dev/zero'
	eventually is_gone g
	logged g "tinyx: too little memory: the kernel killed the application"
}

# Only in test-all.
test_early_exit_is_quoted() {
	refused "exited with status 3" busybox_guest 'exit 3' --wait extra+=tinyx.ready=9
}

# Only in test-all.
test_guest_that_waits_for_a_lease_says_so_and_shuts_down() {
	busybox_guest true extra+=ip=dhcp
	eventually logged g "waiting for an answer from a DHCP server"
	chaos shutdown -w --timeout "$PATIENCE" g
	logged g "tinyx: powering off"
}
