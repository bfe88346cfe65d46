# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a script that reads xl's output, or its exit status, broke under chaos.

# agree SED-SCRIPT VERB [ARGUMENT...]: both print the same, but for what the script blots out.
agree() {
	xl "${@:2}" | sed -E "$1" >theirs
	chaos "${@:2}" | sed -E "$1" >ours
	[[ -s theirs ]] && diff theirs ours
}

test_tables_are_xls() {
	# Dom0 runs meanwhile, and chaos shows a paused guest as only that.
	local times='/^Domain-0/s/ +[0-9]+\.[0-9]/ TIME/; s/-bp/--p/' id

	truncate -s 1M disk
	chaos create --wait "$DAYTIME" name=ours "disk=$PWD/disk,raw,xvdb,r" maxvcpus=2
	ping -q -c 1 -s 1400 -w "$PATIENCE" 198.18.0.2
	chaos pause ours
	probe crashed crash on_crash=preserve
	xl create -qp "$NOOP" 'name="theirs"'
	eventually has crashed state crashed
	id=$(xl domid theirs)
	chaos vcpu-pin theirs 0 0 0

	agree "$times" list
	agree "$times" list -v
	agree "$times" vcpu-list
	agree "" domid theirs
	agree "" domname "$id"
	agree "" info
	agree "" info xen_version
	agree 's/[0-9]:[0-9]{2}$/M:SS/' uptime
	agree "" network-list ours
	agree "" block-list ours
	# But for the state, the vCPUs and the last columns, which are each one's own.
	same "$(xentop -bfi 1 | awk '/NAME|ours/ { NF--; $2 = $9 = ""; print }')" \
		"$(chaos top -bi 1 | awk '/NAME|ours/ { NF -= 2; $2 = $9 = ""; print }')"
}

test_exit_statuses_are_xls() {
	local words theirs ours

	probe p ready --wait
	while read -ra words; do
		theirs=0 ours=0
		xl "${words[@]}" &>/dev/null </dev/null || theirs=$?
		chaos "${words[@]}" &>/dev/null </dev/null || ours=$?
		same "${words[*]}: $ours" "${words[*]}: $theirs"
	done <<-END
		nonsense
		list -x
		list absent
		domid
		domid 0
		domname p
		domname 30000
		shutdown
		reboot absent
		destroy 0
		console absent
		rename p Domain-0
		mem-set p 1x
		vcpu-set p x
		vcpu-pin p 0
		vcpu-pin p 0 7
		network-detach p 5
		block-attach p nonsense
	END
}

# Only in test-all.
test_doctor_notes_what_is_amiss_with_the_back_ends() {
	rmmod xen-netback xen-blkback
	modprobe xen-netback rx_stall_timeout_msecs=60000
	chaos doctor >report
	rmmod xen-netback
	modprobe xen-netback rx_stall_timeout_msecs=0
	modprobe xen-blkback
	contains "$(<report)" "to mend it: modprobe xen-blkback"
	contains "$(<report)" "rx_stall_timeout_msecs=0"
}

test_every_verb_of_xl_is_known() {
	local verbs known verb

	verbs=$(xl help | sed -n 's/^ \([a-z][-a-z0-9]*\).*/\1/p')
	known=$(</share/xl.md)
	contains "$verbs" vcpu-pin
	for verb in $verbs; do
		[[ $known == *"\`$verb\`"* ]] || fail "docs/reference/xl.md lacks $verb"
	done
}
