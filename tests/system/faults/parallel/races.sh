# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if the result of two things at once were not that of one after the other.

# shellcheck source=tests/system/guard.sh
. /share/guard.sh

test_one_of_the_creates_with_one_name_wins() {
	local round n wins creates

	guard
	for ((round = $(scale 1 30); round; round--)); do
		creates=() wins=0
		for n in {0..3}; do
			chaos create --wait "${SUBJECT[@]}" 2>"complaint$n" &
			creates+=($!)
		done
		for n in {0..3}; do
			if wait "${creates[n]}"; then
				wins=$((wins + 1))
			else
				contains "$(<"complaint$n")" "already exists"
			fi
		done
		same $wins 1
		tells_the_time "$SUBJECT_ADDRESS"
		chaos destroy subject
	done
	unharmed
}

test_destroy_during_a_boot_a_reboot_or_a_save() {
	local rival cut_short sum=0

	guard
	for rival in boot reboot save; do
		cut_short=$(race $rival "$(scale 4 100)" "${SUBJECT[@]}")
		echo "$rival: cut short $cut_short times" | tee -a notes
		sum=$((sum + cut_short))
	done
	((sum > 0))
	unharmed
}

create_while_the_pool_changes() {
	local churn

	chaos pool add "$NOOP" 2 'vif=[""]'
	churn 2 "$(scale 8 200)" "$NOOP" 'vif=[""]' >>shells &
	churn=$!
	while [[ -e /proc/$churn ]]; do
		chaos pool add "$NOOP" $((1 + RANDOM % 3)) 'vif=[""]'
		chaos pool remove "$NOOP" 'vif=[""]'
	done
	wait $churn
}

met_an_image_shell_and_a_cold_build() {
	grep -q ' 2$' shells && grep -q ' 0$' shells
}

test_a_pool_changes_during_creates() {
	guard
	# The pool changes about five times in a short round, so every create can miss it.
	for _ in {1..4}; do
		create_while_the_pool_changes
		if met_an_image_shell_and_a_cold_build; then break; fi
	done
	met_an_image_shell_and_a_cold_build
	unharmed
}
