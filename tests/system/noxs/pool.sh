# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a shell ran the wrong thing, ran twice, showed as a guest, or was not replaced.

pool_has() {
	same "$(chaos pool list --json | jq -r ".[0].$1")" "$2"
}

# steps_are STEPS [ARGUMENT...]: those of a create, which add up to its total.
steps_are() {
	local step ms names=() sum=0

	chaos create -v --wait "$DAYTIME" "${@:2}" 2>steps
	while read -r step ms _; do
		names+=("$step")
		[[ $step == total ]] || sum=$((sum + 10#${ms/./}))
		[[ $step != total ]] || ((sum <= 10#${ms/./} + 12 && sum > 10#${ms/./} / 2))
	done <steps
	same "${names[*]}" "$1"
	chaos destroy daytime
}

test_verbose_create_shows_the_steps_that_were_left() {
	local all="config open request check domain memory record store kernel devices start ready total"

	steps_are "$all"
	chaos pool add "$DAYTIME" 1
	steps_are "config open request check record devices start ready total"
	daemon stop chaosd
	steps_are "$all"
}

test_image_shells_serve_and_refill() {
	chaos pool add "$DAYTIME" 2
	pool_has ready 2
	same "$(census domains)" 3
	same "$(chaos list --json | jq length)" 1

	chaos create --wait "$DAYTIME" name=a extra=ip=198.18.0.3/16 vif=mac=00:16:3e:00:00:0a
	chaos create --wait "$DAYTIME" name=b extra=ip=198.18.0.4/16
	has a shell image
	has b shell image
	tells_the_time 198.18.0.3
	tells_the_time 198.18.0.4
	contains "$(ip neighbour show 198.18.0.3)" 00:16:3e:00:00:0a
	pool_has hits 2
	eventually pool_has ready 2
	contains "$(chaos pool list | tr -s ' ')" "image 2 2 2 pvh 2 1 1 /usr/share/chaos/images/daytime"

	chaos pool remove "$DAYTIME"
	same "$(chaos pool list --json | jq length)" 0
	same "$(census domains)" 3
	tells_the_time 198.18.0.3
}

test_a_create_that_is_refused_for_what_is_in_use_takes_no_shell() {
	local mac=vif=mac=00:16:3e:00:00:0a device shells

	truncate -s 1M file backing
	device=$(losetup --find --show backing)
	# shellcheck disable=SC2064 # The variable is gone by then.
	trap "losetup --detach $device" EXIT
	chaos create "$DAYTIME" name=holder extra=ip=198.18.0.3/16 $mac \
		"disk=[\"file,raw,xvda,rw\", \"$device,raw,xvdb,rw\"]"
	chaos pool add "$DAYTIME" 1
	shells=(/run/chaos/shells/*)
	refused "is in use on xenbr0" chaos create "$DAYTIME" $mac
	refused "is in use on xenbr0" chaos create "$DAYTIME" extra=ip=198.18.0.3/16
	refused "it is in use" chaos create "$DAYTIME" disk=file,raw,xvda,ro
	refused "it is in use" chaos create "$DAYTIME" "disk=$device,raw,xvda,rw"
	refused "it is in use" chaos create "$DAYTIME" "disk=$device,raw,xvda,ro"
	refused "it is in use" chaos create "$DAYTIME" disk=backing,raw,xvda,rw
	same "$(echo /run/chaos/shells/*)" "${shells[*]}"
	pool_has hits 0

	chaos destroy holder
	chaos create "$DAYTIME" $mac "disk=[\"file,raw,xvda,rw\", \"$device,raw,xvdb,rw,iops=100\"]"
	has daytime shell image
	eventually pool_has ready 1
	refused "it is in use" chaos create "$DAYTIME" name=reader extra=ip=198.18.0.3/16 "disk=$device,raw,xvda,ro"
	pool_has hits 1
}

test_flavour_shells_serve_any_kernel() {
	chaos pool add "$DAYTIME" 2 kernel=
	pool_has depth flavour
	chaos create --wait "$DAYTIME"
	probe p ready --wait
	has daytime shell flavour
	has p shell flavour
	tells_the_time 198.18.0.2
	probe larger ready --wait memory=3
	has larger shell null
}

test_pv_shells() {
	chaos pool add "$NOOP" 1 type=pv memory=4 kernel=
	pv_probe a "one ready" --wait
	has a shell flavour
	chaos pool add "$NOOP" 1 type=pv memory=4 kernel="$GUESTS/probe-pv"
	pv_probe b "two ready" --wait
	has b shell image
	logged a "cmdline: one ready"
	logged b "cmdline: two ready"
}

test_replaced_kernel_is_never_booted_stale() {
	cp /usr/share/chaos/images/noop kernel
	chaos pool add "$NOOP" 2 memory=2 kernel=kernel

	cat "$GUESTS/probe" >kernel
	probe in-place ready --wait kernel=kernel
	logged in-place "cmdline: ready"
	eventually pool_has ready 2
	probe again ready --wait kernel=./kernel
	has again shell image
	logged again "cmdline: ready"

	(mkdir below && cd below && chaos pool add "$NOOP" 2 memory=2 kernel=../kernel)
	same "$(chaos pool list --json | jq length)" 1

	cp /usr/share/chaos/images/noop new
	mv new kernel
	probe renamed ready --wait kernel=kernel
	lacks "$(chaos logs renamed)" cmdline
}

test_shell_follows_the_guests_vifs() {
	chaos pool add "$DAYTIME" 3
	ip link add other type bridge
	chaos create --wait "$DAYTIME" 'vif=["bridge=other,vifname=moved", "vifname=added"]'
	has daytime shell image
	[[ -e /sys/class/net/other/brif/moved && -e /sys/class/net/xenbr0/brif/added ]]

	# As if the bridge had been made anew since the shells were.
	for port in /sys/class/net/xenbr0/brif/vif*; do
		ip link set "${port##*/}" nomaster
	done
	chaos create --wait "$DAYTIME" name=late extra=ip=198.18.0.5/16
	has late shell image
	tells_the_time 198.18.0.5
}

test_shell_follows_its_bridges_mtu() {
	ip link add other type bridge
	chaos pool add "$DAYTIME" 1 vif=bridge=other
	ip link set other mtu 9000
	chaos create -p "$DAYTIME" vif=bridge=other
	has daytime shell image
	same "$(<"/sys/class/net/vif$(field daytime id).0/mtu")" 9000
}

test_burst_larger_than_the_pool() {
	chaos pool add "$DAYTIME" 3
	same "$(crowd "$DAYTIME" 12 | wc -l)" 12
	eventually pool_has ready 3
}

test_adding_again_resizes() {
	chaos pool add "$NOOP" 4
	chaos pool add "$NOOP" 1 name=other
	same "$(chaos pool list --json | jq length)" 1
	pool_has ready 1
	same "$(census domains)" 2
}

test_refused_pool_changes_nothing() {
	chaos pool add "$NOOP" 1 memory=200
	refused "not enough host memory" chaos pool add "$NOOP" 100 memory=200
	refused 'bridge "absent" does not exist' chaos pool add "$DAYTIME" 1 vif=bridge=absent
	refused "cannot load kernel" chaos pool add "$NOOP" 1 kernel=/etc/passwd
	refused "from 1 to 16384" chaos pool add "$NOOP" 0
	refused "from 1 to 16384" chaos pool add "$NOOP" 99999999999
	refused "no pool for this config" chaos pool remove "$DAYTIME"
	same "$(chaos pool list --json | jq -c 'map([.target, .ready])')" "[[1,1]]"
	same "$(census domains)" 2
}

refill_failed() {
	contains "$(chaos pool list)" "not refilled: vif 0: xendevd is not running"
}

test_refill_reports_a_failure_and_recovers() {
	chaos pool add "$DAYTIME" 1
	daemon stop xendevd
	chaos create --wait "$DAYTIME"
	eventually refill_failed
	daemon start xendevd
	eventually pool_has ready 1
	pool_has failure null
}
