# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# Runs in Dom0. Each test_* function that /share/picked lists runs in an empty folder, and
# verdicts.sh judges it. Afterwards its guests, pools, baked images, networks and the bridge "other" are
# removed, and it also fails if that does not leave the host clean. What it writes to the file
# "notes" is shown below its result.
#
# Under systemd, every before_reboot_* function runs next, then the host reboots, and then every
# after_reboot_* function runs. Nothing is removed after these. If one has made /run/cut-power, the
# host is reset instead, and loses all that it has not written to its disk.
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

	for name in xendevd chaosd chaos-consoled chaos-netd; do
		[[ -e /run/$name.pid && ! -e /proc/$(<"/run/$name.pid")/exe ]] || continue
		rm "/run/$name.pid"
		fail "$name has died" || status=1
	done
	return $status
}

restore_host() {
	local names name

	if [[ -v LAB_BOOT ]]; then
		systemctl start xendevd chaosd chaos-consoled chaos-netd
	else
		for name in xendevd chaosd chaos-consoled chaos-netd; do
			[[ -e /run/$name.pid ]] || daemon start $name
		done
	fi
	names=(/run/chaos/pools/*)
	for name in "${names[@]}"; do
		chaos pool remove "$name"
	done
	names=(/run/chaos/names/*)
	((${#names[@]} == 0)) || chaos destroy -- "${names[@]##*/}"
	names=(/var/lib/chaos/baked/*)
	((${#names[@]} == 0)) || chaos baked remove -- "${names[@]##*/}"
	[[ ! -e /sys/class/net/other ]] || ip link delete other
	! host_is_clean 2>/dev/null || return 0
	if [[ -e /run/xenstore.pid ]] && (($(exec census domains) > 1)); then
		for name in $(xl list | awk 'NR > 2 && $1 != "(null)" { print $2 }'); do
			xl destroy "$name" || true
		done
	fi
	eventually host_is_clean
}

# Suites may replace this.
after_test() { :; }

# run_test FUNCTION: sets `verdict`.
run_test() {
	: >/tmp/before-test
	: >/var/log/chaosd.log
	: >/var/log/xendevd.log
	: >/var/log/chaos-netd.log
	judge_test "/tmp/$1" "$1"
	daemons_are_alive || verdict=FAILED
	if [[ $verdict != ok ]]; then
		chaos list | tail -n 6
		[[ ! -v LAB_BOOT ]] || journalctl --lines=15 --unit='chaos*' --unit=xendevd
		tail -qn 3 /var/log/xen/console/* /dev/null | tail -n 9
	fi
	[[ $1 == test_* ]] || return
	restore_host && remove_networks && sanitizers_are_silent && after_test || verdict=${verdict/ok/FAILED}
}

# report SUITE FUNCTION SECONDS
report() {
	printf '%-7s %s: %s (%d s)\n' "$verdict" "$1" "${2#test_}" "$3"
	if [[ $verdict != ok ]]; then
		tail -n 40 /tmp/output /var/log/{chaosd,xendevd,chaos-netd}.log 2>/dev/null | sed 's/^/        /'
	elif [[ -e /tmp/$2/notes ]]; then
		sed 's/^/        /' "/tmp/$2/notes"
	fi
	counts[$verdict]=$((counts[$verdict] + 1))
}

# run_tests PREFIX
run_tests() {
	local suite test loaded='' started verdict

	while read -r suite test; do
		[[ $test == "$1"_* ]] || continue
		started=$SECONDS
		# shellcheck source=/dev/null
		if [[ $suite == "$loaded" ]] || . "/share/suites/$suite" 2>/tmp/output; then
			loaded=$suite
			run_test "$test" >/tmp/output 2>&1 </dev/null
		else
			verdict=BROKEN
		fi
		report "$suite" "$test" $((SECONDS - started))
	done <<<"$picked"
}

if [[ -d /share/address ]]; then
	sanitize='daemon stop chaosd xendevd && cp /share/address/* /usr/sbin && daemon start xendevd chaosd'
	bash -c "$sanitize" || exit
	[[ ! -e /share/two-hosts.sh ]] || on peer bash -c "$sanitize" </dev/null || exit
fi

picked=$(</share/picked)
cut -d ' ' -f 2 <<<"$picked" | env -C /tmp xargs mkdir -p
declare -A counts=([ok]=0 [FAILED]=0 [BROKEN]=0)
if ((${LAB_BOOT:-1} == 1)); then
	run_tests test
	run_tests before_reboot
	if [[ $picked == *" before_reboot_"* ]]; then
		declare -p counts >/root/results
		[[ ! -e /run/cut-power ]] || { sync /root/results && echo b >/proc/sysrq-trigger; }
		exec systemctl reboot
	fi
else
	# shellcheck source=/dev/null
	. /root/results
	run_tests after_reboot
fi
echo "${counts[ok]} passed, ${counts[FAILED]} failed, ${counts[BROKEN]} broken"
((counts[ok] > 0 && counts[FAILED] + counts[BROKEN] == 0))
