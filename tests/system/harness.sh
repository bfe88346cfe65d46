# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# Runs in Dom0. Each test_* function of each suite runs in a subshell that stops at the
# first failing command, in an empty folder. Afterwards its guests, pools, baked images and the
# bridge "other" are removed, and it also fails if that does not leave the host clean. What it
# writes to the file "notes" is shown below its result.
#
# Under systemd, every before_reboot_* function runs next, then the host reboots, and then every
# after_reboot_* function runs. Nothing is removed after these.
set -uo pipefail
shopt -s nullglob

# Reading a locale is a third of what it takes to start cat.
export LANG=C
# Programs start much faster from the disk than from the shared folder.
cp -R /share/tools /share/test-guests /opt
PATH=/opt/tools:$PATH
# What a guest gets unless its config chooses.
export STORE=xenstore
[[ ! -e /dev/xen/noxs ]] || STORE=noxs
# shellcheck source=tests/system/checks.sh
. /share/checks.sh

# `daemon` removes the file of one that it ends.
daemons_are_alive() {
	local name status=0

	for name in xendevd chaosd chaos-consoled; do
		[[ -e /run/$name.pid && ! -e /proc/$(<"/run/$name.pid")/exe ]] || continue
		rm "/run/$name.pid"
		fail "$name has died" || status=1
	done
	return $status
}

restore_host() {
	local names name

	if [[ -v LAB_BOOT ]]; then
		systemctl start xendevd chaosd chaos-consoled
	else
		for name in xendevd chaosd chaos-consoled; do
			[[ -e /run/$name.pid ]] || daemon start $name
		done
	fi
	names=(/run/chaos/pools/*)
	for name in "${names[@]}"; do
		chaos pool remove "$name"
	done
	names=(/run/chaos/names/*)
	((${#names[@]} == 0)) || chaos destroy -- "${names[@]##*/}"
	if [[ -e /run/xenstore.pid ]] && (($(census domains) > 1)); then
		for name in $(xl list | awk 'NR > 2 && $1 != "(null)" { print $2 }'); do
			xl destroy "$name" || true
		done
	fi
	names=(/var/lib/chaos/baked/*)
	((${#names[@]} == 0)) || chaos baked remove -- "${names[@]##*/}"
	[[ ! -e /sys/class/net/other ]] || ip link delete other
	eventually host_is_clean
}

# Suites may replace this.
after_test() { :; }

run_test() {
	local status

	mkdir "/tmp/$1"
	: >/var/log/chaosd.log
	: >/var/log/xendevd.log
	(
		set -eE
		trap 'echo "${BASH_SOURCE[0]##*/}:$LINENO: failed: $BASH_COMMAND" >&2' ERR
		cd "/tmp/$1"
		"$1"
	)
	status=$?
	daemons_are_alive || status=1
	if ((status)); then
		chaos list | tail -n 6
		tail -qn 3 /var/log/xen/console/* /dev/null
		[[ ! -v LAB_BOOT ]] || journalctl --lines=15 --unit='chaos*' --unit=xendevd
	fi
	[[ $1 == test_* ]] || return $status
	restore_host && sanitizers_are_silent && after_test && return $status
}

# run_tests PREFIX
run_tests() {
	local suites suite test started status

	mapfile -t suites < <(grep -l "^$1_" /share/suites/*.sh)
	for suite in "${suites[@]}"; do
		# shellcheck source=/dev/null
		. "$suite"
		while read -r test; do
			[[ ${suite##*/}:$test =~ $picked ]] || continue
			started=$SECONDS
			# Not inside an `if`, which would turn `set -e` off.
			run_test "$test" >/tmp/output 2>&1 </dev/null
			status=$?
			if ((status == 0)); then
				echo "ok      ${suite##*/}: ${test#test_} ($((SECONDS - started)) s)"
				[[ ! -e /tmp/$test/notes ]] || sed 's/^/        /' "/tmp/$test/notes"
				passed=$((passed + 1))
			else
				echo "FAILED  ${suite##*/}: ${test#test_}"
				tail -n 40 /tmp/output /var/log/{chaosd,xendevd}.log 2>/dev/null | sed 's/^/        /'
				failed=$((failed + 1))
			fi
		done < <(sed -n "s/^\($1_[a-z0-9_]*\)() {$/\1/p" "$suite")
	done
}

if [[ -d /share/address ]]; then
	sanitize='daemon stop chaosd xendevd && cp /share/address/* /usr/sbin && daemon start xendevd chaosd'
	bash -c "$sanitize" || exit
	[[ ! -e /share/two-hosts.sh ]] || on peer bash -c "$sanitize" </dev/null || exit
fi

picked=$1 passed=0 failed=0
if ((${LAB_BOOT:-1} == 1)); then
	run_tests test
	before=$((passed + failed))
	run_tests before_reboot
	if ((passed + failed > before)); then
		echo "$passed $failed" >/root/results
		exec systemctl reboot
	fi
else
	read -r passed failed </root/results
	run_tests after_reboot
fi
echo "$passed passed, $failed failed"
((passed > 0 && failed == 0))
