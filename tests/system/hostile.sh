# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# Running the hostile guest. guests/hostile/ says what each word does, and what its rounds count.

# shellcheck source=tests/system/guard.sh
. /share/guard.sh

# hostile WORD [KEY=VALUE...]: it has a vif and two disks, unless told otherwise. It may
# overwrite its report of being ready before Dom0 has read it, so its first round is awaited.
hostile() {
	truncate -s 64K rw ro
	rm -f /var/log/chaos/hostile*
	chaos create "$NOOP" name=hostile kernel="$GUESTS/hostile" memory=4 \
		"extra=do=$1 seed=$SEED victim=$bystander" 'vif=[""]' \
		'disk=["vdev=xvda,target=rw", "vdev=xvdb,access=ro,target=ro"]' "${@:2}"
	eventually is_past_round 1
}

# Sets `round` and `total` from the guest's latest report.
is_past_round() {
	local number count

	round=0
	while IFS=': ' read -r _ number count; do
		((number < round)) || round=$number total=$count
	done < <(grep -aho '^round [0-9]*: [0-9]* ' /var/log/chaos/hostile*)
	((round >= $1))
}

# endure ROUNDS: let the guest go on for that many after its first, and destroy it.
endure() {
	local before wanted

	eventually is_past_round 1
	before=$(dom0_kib)
	for ((wanted = round + $1; round < wanted; )); do
		eventually is_past_round $((round + 1))
	done
	dom0_is_near "$before"
	fails 1 grep -a BREACH /var/log/chaos/hostile*
	chaos destroy hostile
}

# survives WORD QUICK-ROUNDS SOAK-ROUNDS [KEY=VALUE...]: the guest must have got somewhere, too.
survives() {
	hostile "$1" "${@:4}"
	endure "$(scale "$2" "$3")"
	echo "$1: $total in $round rounds" | tee -a notes
	((total > 0))
}
