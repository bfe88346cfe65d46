# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# Running the script or the shell, and reporting its status. Both kinds of Dom0 use it.

before_report() { :; }

run_script() {
	local status=0

	# A virtio port opens only once, so /dev/stderr would not work on one. Pipes do.
	# The number in its name depends on how many disks come before it.
	exec 3> >(exec cat >/dev/vport?p1) 4> >(exec cat >/dev/vport?p2)
	setsid bash /lab/script </dev/null >&3 2>&4 3>&- 4>&- || status=$?
	before_report
	printf '%s' "$LAB_MARK" >&4
	printf '%s%03d' "$LAB_MARK" $status >&3
}

run_shell() {
	local status=0

	echo "Dom0 is up. Leave the shell to stop the lab."
	TERM=vt220 setsid --ctty --wait bash -i <>/dev/hvc0 >&0 2>&0 || status=$?
	before_report
	printf '%s' "$LAB_MARK" >/dev/vport?p2
	printf '%s%03d' "$LAB_MARK" $status >/dev/vport?p1
}

run_session() {
	# The root came with the resolver of the machine that made it.
	rm -f /etc/resolv.conf
	echo "nameserver 127.0.0.1" >/etc/resolv.conf
	if [[ -e /lab/script ]]; then
		run_script
	else
		run_shell
	fi
}
