# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a step that fails, or a kill before it, lost a guest or left anything behind.
# A soak strikes every step. The quick run strikes a sample, which the seed moves.

# shellcheck source=tests/system/guard.sh
. /share/guard.sh

# at_each_step OPERATION QUICK-STRIDE [KEY=VALUE...]
at_each_step() {
	local stride how struck

	for how in fail kill; do
		stride=$(scale "$2" 1)
		# A kill has fewer steps.
		[[ $how == fail ]] || stride=$(((stride + 2) / 3))
		struck=$(inject $how "$1" $((1 + SEED % stride)) "$stride" "${SUBJECT[@]}" \
			disk=vdev=xvda,target=disk "${@:3}")
		echo "$1: $how at $struck steps" | tee -a notes
		((struck > 0))
	done
}

guard_without_chaosd() {
	truncate -s 1M disk
	daemon stop chaosd
	guard
}

test_a_fault_at_each_step_of_a_create() {
	guard_without_chaosd
	at_each_step create 17
	unharmed
}

# Only in test-all.
test_a_fault_at_each_step_of_an_attach() {
	guard_without_chaosd
	at_each_step attach-vif 5
	at_each_step attach-disk 5
	unharmed
}

# Only in test-all.
test_a_fault_at_each_step_of_a_destroy() {
	guard_without_chaosd
	at_each_step destroy 11
	unharmed
}

# Only in test-all.
test_a_fault_at_each_step_of_a_save() {
	guard_without_chaosd
	at_each_step save 23
	unharmed
}

# Only in test-all.
test_a_fault_at_each_step_of_a_restore() {
	guard_without_chaosd
	at_each_step restore 23
	unharmed
}

# Only in test-all.
# libxenguest saves and restores this one, on a thread.
test_a_fault_at_each_step_with_a_pv_guest() {
	local pv=(type=pv memory=4 "kernel=$GUESTS/probe-pv" extra=ready 'vif=[]')

	guard_without_chaosd
	at_each_step create 97 "${pv[@]}"
	at_each_step save 97 "${pv[@]}"
	at_each_step restore 97 "${pv[@]}"
	unharmed
}

# Only in test-all.
test_a_fault_at_each_step_of_a_bake() {
	guard_without_chaosd
	at_each_step bake 53
	unharmed
}

# Only in test-all.
test_a_fault_at_each_step_of_a_copy() {
	truncate -s 1M disk
	chaos bake "${SUBJECT[0]}" image "${SUBJECT[@]:1}" disk=vdev=xvda,target=disk
	# From its first layer on, xendevd keeps the device mapper open. That belongs in the baseline.
	chaos create --wait "${SUBJECT[@]}" baked=image
	chaos destroy subject
	daemon stop chaosd
	eventually host_is_clean
	guard_without_chaosd
	at_each_step create 37 baked=image
	at_each_step create 23 baked=image tenant=t
	unharmed
}
