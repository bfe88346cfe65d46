# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a unit's sandbox kept a guest from its share, or its stop took the share away.

# Only in test-all.

# writing_config NAME: print the config of a guest that adds a line to ./data/NAME at each boot.
writing_config() {
	local mount='mkdir -p /mnt; mount -t 9p -o trans=xen,version=9p2000.L data /mnt'

	grep -vE '^(name|memory|extra|vif)\b' /usr/share/chaos/examples/tinyx-noop.cfg
	printf '%s\n' "name = '$1'" 'memory = 64' "p9 = [ 'tag=data,path=$PWD/data' ]" \
		"extra = 'tinyx.run=\"$mount; echo up >>/mnt/$1; while sleep 1; do cat /mnt/ask >/mnt/$1.said; done 2>&-\"'"
}

# has_booted NAME TIMES
has_booted() {
	same "$(grep -c up "data/$1")" "$2"
}

has_no_server() {
	! pgrep '^9p-'
}

test_shares_work_whoever_starts_the_guest() {
	mkdir data
	writing_config a >a.cfg
	chaos create a.cfg
	eventually has_booted a 1
	contains "$(<"/proc/$(pgrep '^9p-')/cgroup")" chaos-9pd.service
	systemctl restart chaosd xendevd chaos-9pd.socket chaos-9pd.service
	echo again >data/ask
	eventually grep -q again data/a.said
	reboot_guest a
	eventually has_booted a 2

	systemctl stop chaosd
	writing_config b >/etc/chaos/auto/b.cfg
	trap 'rm /etc/chaos/auto/b.cfg' EXIT
	echo 'store = "xenstore"' >>/etc/chaos/auto/b.cfg
	systemctl reload chaos-guests
	eventually has_booted b 1
	chaos destroy a b
	eventually has_no_server
}
