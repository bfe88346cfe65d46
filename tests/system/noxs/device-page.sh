# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a guest could write its device page, or read or change another's.

# keeps_out PROBE CHECK...: the guest reports each of these checks as passed, and no other as failed.
keeps_out() {
	local victim before log check

	victim=$(chaos create --wait --json "$DAYTIME" | jq .id)
	before=$(device-page read "$victim")
	"$1" p "isolation=$victim ready" --wait
	log=$(chaos logs p)
	for check in "${@:2}" read-other read-dom0 add-self add-other remove-self remove-other \
		take-ended still-intact; do
		contains "$log" "ok $check"
	done
	lacks "$log" FAILED

	# Dom0 sees the same.
	same "$(device-page read "$(field p id)")" "2 1:0"
	same "$(device-page read "$victim")" "$before"
	tells_the_time 198.18.0.2
}

test_pvh_guest_is_kept_out() {
	keeps_out probe store hypercall-output move grant-map grant-copy frame-copy
}

test_pv_guest_is_kept_out() {
	keeps_out pv_probe update-va-mapping mmu-update
}

test_dom0_adds_removes_and_reads() {
	local id

	id=$(chaos create -p --json "$DAYTIME" | jq .id)
	same "$(device-page read "$id")" "4 1:0 2:0"
	device-page add "$id" 9 5
	device-page add "$id" 9 6
	refused "File exists" device-page add "$id" 9 5
	refused "Invalid argument" device-page add "$id" 0 0
	device-page remove "$id" 9 5
	refused "No such file" device-page remove "$id" 9 5
	same "$(device-page read "$id")" "10 1:0 2:0 9:6"
	refused "after 251: No space left" device-page fill "$id" 10
	refused "No such process" device-page read 30000
}
