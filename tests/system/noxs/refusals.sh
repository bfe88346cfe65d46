# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if bad input got anything but one line that names the cause, left
# anything behind, or was found out only after a domain had been built.

# Run a function with chaosd and without, and see that it builds no domain.
builds_nothing() {
	local before

	before=$(next_domid)
	"$1"
	daemon stop chaosd
	"$1"
	same "$(next_domid)" $((before + 1))
}

bad_kernels() {
	refused 'noop: cannot open kernel "absent": No such file' chaos create "$NOOP" kernel=absent
	refused "is not a file" chaos create "$NOOP" kernel=/tmp
	refused "is not a file" chaos create "$NOOP" kernel=fifo
	refused "is empty" chaos create "$NOOP" kernel=empty
	refused "not an ELF file or a bzImage" chaos create "$NOOP" kernel=/etc/passwd
	refused "with Xen's notes" chaos create "$NOOP" kernel=/usr/bin/true
	refused "cannot load kernel" chaos create "$NOOP" kernel=short
	refused "limit of 256 MiB" chaos create "$NOOP" kernel=huge
	refused "limit of 256 MiB" chaos create "$NOOP" kernel=bomb
	refused 'set type = "pvh"' chaos create "$NOOP" type=pv memory=4
	refused 'set type = "pv"' chaos create "$NOOP" kernel="$GUESTS/probe-pv"
	refused 'cannot open ramdisk "absent"' chaos create "$NOOP" ramdisk=absent
	refused "1 MiB of memory is too little" chaos create "$NOOP" ramdisk="$DEBIAN_KERNEL"
	refused "no noxs note" chaos create "$DAYTIME" kernel="$GUESTS/plain"
	refused "could not report ready" chaos create --wait "$NOOP" kernel="$GUESTS/plain"
}

test_bad_kernel() {
	mkfifo fifo
	touch empty
	head -c 6000 /usr/share/chaos/images/daytime >short
	truncate -s 300M huge
	# A gzip file ends with its unpacked size. This one claims 512 MiB.
	{ gzip </etc/passwd | head -c -4 && printf '\0\0\0\x20'; } >bomb
	builds_nothing bad_kernels
}

bad_settings() {
	refused 'daytime: bridge "xenbr1" does not exist (bridges here: xenbr0)' \
		chaos create "$DAYTIME" vif=bridge=xenbr1
	refused 'bridge "lo" is not a bridge' chaos create "$DAYTIME" vif=bridge=lo
	refused 'vifname "lo" is taken' chaos create "$DAYTIME" vif=vifname=lo
	refused "not enough host memory" chaos create "$NOOP" memory=100000
	refused "at least 4 MiB" pv_probe p ready memory=2
	refused 'typo.cfg:2: unknown key "memroy" (did you mean "memory"?)' chaos create typo.cfg
	refused "absent.cfg" chaos create absent.cfg
	refused 'no "name"' chaos create /dev/null
	refused 'no "kernel"' chaos create "$NOOP" kernel=
	refused "xenstored is not running" chaos create "$NOOP" store=xenstore
	refused 'needs an "ip"' chaos create "$DAYTIME" vif=script=vif-route
}

test_bad_config() {
	printf 'name = "typo"\nmemroy = 2\n' >typo.cfg
	builds_nothing bad_settings
}

duplicate() {
	refused "daytime: a guest with this name already exists" chaos create "$DAYTIME"
}

test_duplicate_name_spares_the_first_guest() {
	chaos create --wait "$DAYTIME"
	builds_nothing duplicate
	tells_the_time 198.18.0.2
	logged daytime ready
}

test_one_of_many_parallel_creates_wins() {
	local i

	for i in {1..6}; do
		{ chaos create "$DAYTIME" 2>>errors && echo "$i" >>winners; } &
	done
	wait
	same "$(wc -l <winners)" 1
	same "$(grep -c "name already exists" errors)" 5
	eventually tells_the_time 198.18.0.2
	chaos destroy daytime
}

test_failure_halfway_is_undone() {
	refused "no CPU that this host has" chaos create "$DAYTIME" cpus=7
	host_is_clean
	refused "with MTU 65535" chaos create "$DAYTIME" 'vif=["", "mtu=65535"]'
	host_is_clean
}

test_vif_needs_xendevd() {
	daemon stop xendevd
	refused "xendevd is not running" chaos create "$DAYTIME"
	chaos create --wait "$NOOP"
}

test_wait_explains_a_guest_that_is_never_ready() {
	refused "p: the guest crashed before it was ready" probe p crash --wait
	is_gone p
	logged p "cmdline: crash"
	refused "powered off before it was ready" probe p poweroff --wait
	refused "rebooted before it was ready" probe p reboot --wait
	is_gone p
	refused "did not report ready within 0.5 s" probe p deaf --wait --timeout 0.5
	is_gone p
	refused "ip=198.18.0.300/16" chaos create --wait "$DAYTIME" extra=ip=198.18.0.300/16
	logged daytime "198.18.0.300"
}

test_unknown_guest_and_dom0() {
	local verb

	for verb in destroy shutdown pause unpause logs list; do
		refused 'no guest is named "absent"' chaos $verb absent
	done
	refused "no guest has the id 99999999999999999999" chaos destroy 99999999999999999999
	refused 'no guest is named "../shells"' chaos destroy ../shells
	refused '"\x1b[2J"' chaos destroy $'\e[2J'
	refused "Domain-0 is the host" chaos destroy 0
	refused "Domain-0 is the host" chaos pause Domain-0
}

test_only_root_gets_in() {
	local nobody=(setpriv --reuid=65534 --regid=65534 --clear-groups)
	local socket=UNIX-CONNECT:/run/chaos/chaosd.sock,type=5

	refused "needs root" "${nobody[@]}" chaos list
	refused "Permission denied" "${nobody[@]}" cat /dev/xen/noxs
	refused "Permission denied" "${nobody[@]}" socat /dev/null $socket
	"${nobody[@]}" chaos config "$NOOP"

	# Even through an open door, chaosd answers root alone.
	chmod a+rwx /run/chaos /run/chaos/chaosd.sock
	"${nobody[@]}" socat -t 5 - $socket <<<nonsense >stranger 2>/dev/null || true
	chmod go= /run/chaos /run/chaos/chaosd.sock
	socat -t 5 - $socket <<<nonsense >root
	[[ ! -s stranger ]]
	grep -qa "cannot read the request" root
}
