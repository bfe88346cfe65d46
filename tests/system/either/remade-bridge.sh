# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a guest stayed cut off once its bridge is back, or lost its port's settings.

# On stock Xen, only in test-all.

make_bridge() {
	ip -batch - <<-END
		link add other address 02:00:c6:13:01:01 mtu 1400 up type bridge forward_delay 0
		address add 198.19.1.1/24 dev other
	END
}

bridge_has() {
	local ports=(/sys/class/net/other/brif/*)

	same "${#ports[@]}" "$1"
}

# port NAME: whether it is isolated, its MTU, and whether it is up.
port() {
	echo "$(<"/sys/class/net/$1/brport/isolated") $(<"/sys/class/net/$1/mtu")" \
		$(($(<"/sys/class/net/$1/flags") & 1))
}

ports_are_as_they_were() {
	bridge_has 4 && same "$(port plain), $(port apart), $(port off)" "0 1400 1, 1 1300 1, 0 1400 0"
}

test_vifs_return_to_a_bridge_that_is_made_again() {
	make_bridge
	chaos create --wait "$DAYTIME" name=a extra=ip=198.19.1.2/24 vif=bridge=other,vifname=plain
	chaos create --wait "$DAYTIME" name=b extra=ip=198.19.1.3/24 \
		vif=bridge=other,vifname=apart,isolated=1,mtu=1300
	chaos create "$NOOP" name=c 'vif=["bridge=other,vifname=off", "bridge=xenbr0,vifname=removed"]'
	chaos pool add "$DAYTIME" 1 vif=bridge=other
	ip link set off down
	ip link set removed nomaster

	ip link delete other
	make_bridge
	eventually ports_are_as_they_were
	tells_the_time 198.19.1.2
	tells_the_time 198.19.1.3
	same "$(</sys/class/net/other/mtu)" 1400
	[[ ! -e /sys/class/net/removed/master ]]

	daemon stop xendevd
	ip link delete other
	make_bridge
	daemon start xendevd
	eventually ports_are_as_they_were
	tells_the_time 198.19.1.2
}
