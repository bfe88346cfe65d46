# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if the result of two things at once were not that of one after the other.

# Only in test-all.

# shellcheck source=tests/system/guard.sh
. /share/guard.sh

chaosd_has_clients() {
	(($(grep -c chaosd.sock /proc/net/unix) > $1))
}

# Starting a process takes longer than a create, so chaosd is held until all four have called.
create_four_with_one_name() {
	local n wins=0 creates=()

	kill -STOP "$(</run/chaosd.pid)"
	for n in {0..3}; do
		chaos create --wait "${SUBJECT[@]}" 2>"complaint$n" &
		creates+=($!)
	done
	eventually chaosd_has_clients 4 || wins=-4
	kill -CONT "$(</run/chaosd.pid)"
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
}

# A loser that got as far as building a domain had found the name free, as the winner had.
test_one_of_the_creates_with_one_name_wins() {
	local round last next hits=0

	guard
	last=$(next_domid)
	for ((round = $(scale 1 30); round > 0 || (!hits && round > -MORE_ROUNDS); round--)); do
		create_four_with_one_name
		next=$(next_domid)
		hits=$((hits + next - last - 2)) last=$next
	done
	hit_the_race $hits "losers had built a domain"
	unharmed
}

test_destroy_during_a_boot_a_reboot_or_a_save() {
	local rival hits rounds

	guard
	for rival in boot reboot save; do
		hits=0
		for ((rounds = 0; !hits && rounds < MORE_ROUNDS; rounds += 4)); do
			hits=$(race $rival "$(scale 4 100)" "${SUBJECT[@]}")
		done
		hit_the_race "$hits" "destroys cut a $rival short"
	done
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

# A new chaosd has no kernel cached, and its workers have not yet used the heap or Xen's libraries.
test_a_new_chaosd_serves_eight_creates_at_once() {
	local round

	for ((round = $(scale 5 50); round; round--)); do
		daemon restart chaosd
		contains "$(fleet "$NOOP")" "8 of 8 guests got ready"
		eventually host_is_clean
	done
}

same_records() {
	local records=(/run/chaos/domains/*)

	same ${#records[@]} "$1"
}

# Two threads refill it, one of them while the creates go on.
test_a_pool_is_refilled_to_its_size_and_no_further() {
	guard
	chaos pool add "$NOOP" 8 'vif=[""]'
	churn 2 "$(scale 12 200)" "$NOOP" 'vif=[""]' >shells
	eventually pool_is_full
	# Any shell that is still being built has a record.
	eventually same_records 9
	same "$(chaos pool list --json | jq '.[0].ready')" 8
	chaos pool remove "$NOOP" 'vif=[""]'
	unharmed
}
