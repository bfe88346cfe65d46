# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if the README's commands failed on the installed server, or if restarting or
# upgrading the toolstack, or rebooting the host, lost a guest.

follow_the_readme() {
	/share/steps/from-readme /share/README.md use >commands
	bash -e commands >said
}

both_guests_answer() {
	tells_the_time 198.18.0.2
	tells_the_time 198.18.0.3
	same "$(chaos list --json daytime old | jq -c 'map([.name, .id, .store])')" "$1"
}

daemon_pids() {
	systemctl show --value --property=MainPID chaosd xendevd | xargs
}

test_the_readme_starts_a_guest() {
	follow_the_readme
	rm /etc/chaos/auto/daytime.cfg
	contains "$(<said)" "Xen has the patches, and the module is loaded"
	lacks "$(<said)" "to mend it"
}

# Only in test-all.
test_guests_of_both_stores_outlive_a_restart_and_an_upgrade() {
	local guests before after

	chaos create --wait "$DAYTIME"
	chaos create --wait "$DAYTIME" name=old store=xenstore extra=ip=198.18.0.3/16
	guests=$(chaos list --json daytime old | jq -c 'map([.name, .id, .store])')
	same "$(jq -c 'map(.[2])' <<<"$guests")" '["noxs","xenstore"]'

	systemctl restart chaosd xendevd
	both_guests_answer "$guests"

	read -ra before < <(daemon_pids)
	dpkg --install /root/chaos/build/deb/chaos_*.deb
	read -ra after < <(daemon_pids)
	((after[0] && after[1] && after[0] != before[0] && after[1] != before[1])) ||
		fail "the upgrade did not restart the daemons: ${before[*]}, then ${after[*]}"
	both_guests_answer "$guests"
}

# Only in test-all.
test_the_example_runs() {
	/root/fleet "$NOOP" >said
	contains "$(<said)" "8 of 8 guests got ready"
}

test_the_compute_service_runs_under_its_unit() {
	local service

	systemctl start chaos-compute
	exec {service}<>/dev/tcp/127.0.0.1/8470
	printf 'POST /run HTTP/1.0\r\nContent-Length: 12\r\n\r\nprint(6 * 7)' >&"$service"
	contains "$(timeout "$PATIENCE" cat <&"$service")" '"output": "42\n"'
	systemctl stop chaos-compute
	host_is_clean
}

# Only in test-all.

test_the_wake_service_runs_under_its_unit() {
	sed 's/bridge=xenbr0/&,ip=198.18.0.2/' "$DAYTIME" >/etc/chaos/wake/daytime.cfg
	truncate -s 1M /srv/wake.img
	echo 'disk = [ "/srv/wake.img,raw,xvda,rw" ]' >>/etc/chaos/wake/daytime.cfg
	echo 'OPTIONS=--zone lab.test --listen 198.18.0.1 --idle 2 --sleep save' >>/etc/default/chaos-wake
	systemctl start chaos-wake
	same "$(dig +short +time=30 @198.18.0.1 daytime.lab.test)" 198.18.0.2
	eventually test -e /var/lib/chaos/wake/daytime.save
	tells_the_time 198.18.0.2
	systemctl stop chaos-wake
	same "$(systemctl show -P Result chaos-wake)" success
	rm -f /etc/chaos/wake/daytime.cfg /var/lib/chaos/wake/daytime.save /srv/wake.img
	sed -i '$d' /etc/default/chaos-wake
	ip neighbour flush dev xenbr0
}

before_reboot_the_readme_leaves_a_guest_to_start_at_boot() {
	follow_the_readme
}

after_reboot_that_guest_is_back() {
	eventually tells_the_time 198.18.0.2
	has daytime store noxs
	same "$(systemctl is-system-running)" running
}
