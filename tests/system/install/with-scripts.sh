# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if chaosd's sandbox held for the scripts of its guests, or did not for itself.
# This suite's name sorts after units.sh, which destroys the guests that it finds before the reboot.

# Only in test-all.

# shellcheck source=tests/system/scripts.sh
. /share/scripts.sh

test_scripts_run_outside_the_sandbox_of_chaosd() {
	local id powers='^(CapEff|NoNewPrivs|Seccomp):'

	make_site_scripts
	echo "grep -E '$powers' /proc/self/status >$PWD/powers; setsid sleep 1000 & echo \$! >>$PWD/daemons" \
		>>/etc/xen/scripts/vif-site
	trap 'kill $(<daemons)' EXIT
	truncate -s 1M disk
	keeper "" vif=script=vif-site "disk=script=block-site,vdev=xvda,target=$PWD/disk"
	id=$(field keeper id)
	keeper_answers 1 0
	same "$(<powers)" "$(grep -E "$powers" /proc/self/status)"
	matches "$(grep -E "$powers" "/proc/$(systemctl show --value -p MainPID chaosd)/status" | xargs)" \
		'NoNewPrivs: 1 Seccomp: 2'

	systemctl restart chaosd
	chaos shutdown keeper
	eventually is_gone keeper
	runs_were "block-site add $id" "vif-site online $id" "block-site remove $id" "vif-site offline $id"
	# What a script starts outlasts it.
	kill -0 "$(head -n 1 daemons)"
}

before_reboot_a_guest_with_a_script_runs() {
	make_script vif-last "echo \$1 >>/root/last-runs"
	chaos create --wait "$NOOP" name=scripted vif=script=vif-last
}

# It is set up once more if it was saved.
after_reboot_its_teardown_ran_at_shutdown() {
	local runs="online offline"

	is_gone scripted || runs+=" online"
	same "$(xargs </root/last-runs)" "$runs"
}
