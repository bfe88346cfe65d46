# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a peer could run a script that is not listed, or if a DRBD resource was not
# primary at the destination before the source gave it up.

# Only in test-all.

# shellcheck source=tests/system/peer/shared/two-hosts.sh
. /share/two-hosts.sh
# shellcheck source=tests/system/scripts.sh
. /share/scripts.sh

scripts_on_peer() {
	on_peer eval '. /share/scripts.sh;' "${*@Q}"
}

test_scripts_and_limits_move_with_their_guest() {
	local id there

	make_site_scripts block-drbd
	scripts_on_peer make_site_scripts block-drbd
	truncate -s 1M /share/r0
	keeper "" vif=script=vif-site disk=drbd:/share/r0,xvda,w,iops=50
	id=$(field keeper id)
	: >/tmp/runs
	stays 'script "vif-site" is not in chaosd.conf' keeper peer
	on_peer configure 'incoming_scripts = [ "vif-site", "block-drbd /share/s*" ]'
	stays 'script "block-drbd /share/r0" is not in chaosd.conf' keeper peer
	scripts_on_peer runs_were

	on_peer configure 'incoming_scripts += [ "block-drbd /share/r*" ]'
	# shellcheck disable=SC2016
	scripts_on_peer make_script block-drbd '[ $1 = remove ] || { echo two primaries; exit 1; }'
	stays "exited with status 1: two primaries" keeper peer
	runs_were

	scripts_on_peer make_site_scripts block-drbd
	echo "on peer chaos list --json keeper | grep -c '\"phase\": \"running\"' >$PWD/seen" \
		>>/etc/xen/scripts/block-drbd
	chaos migrate --live keeper peer
	keeper_goes_on
	same "$(<seen)" 1
	runs_were "block-drbd remove $id" "vif-site offline $id"
	matches "$(on peer dmsetup table)" "chaos-limit [0-9:]+ 50 0$"
	there=$(on_peer field keeper id)
	scripts_on_peer runs_were "block-drbd add $there" "vif-site online $there"
}
