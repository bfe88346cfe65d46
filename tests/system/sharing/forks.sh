# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a parent and its child saw each other's writes, or if forks lost memory.

# shellcheck source=tests/system/scribbler.sh
[[ -v SCRIBBLER_PAGES ]] || . /share/scribbler.sh

test_children_have_the_parents_memory_as_of_one_moment() {
	local sum

	scribbler parent tenant=t
	# A page that is mapped elsewhere cannot move into the snapshot.
	sum=$(sharing ask parent 'write 10' 'pin 20')
	chaos fork --wait parent one two
	shares_at_least parent 15
	shares_at_least two 15
	has_changed parent 101 'write 100' 'cpu 3000'
	has_changed one 12 'hypercall 2000'
	same "$(sharing ask two)" "$sum"
	chaos destroy parent
	same "$(sharing ask two)" "$sum"
	has_changed one 12
}

# Only in test-all.
test_fork_shares_only_within_a_tenant() {
	local sum before

	scribbler plain
	sum=$(sharing ask plain 'write 10')
	chaos fork --wait plain child
	has plain shared_kib 0
	has child shared_kib 0
	same "$(sharing claimed)" 0
	chaos fork --wait child a1 a2 tenant=a
	has child shared_kib 0
	chaos fork --wait a1 b tenant=b
	chaos fork --wait a1 none tenant=
	has none shared_kib 0
	shares_at_least b 15
	same "$(sharing ask b)" "$sum"
	before=$(settled_free_pages)
	chaos destroy b
	eventually free_pages_are_at_least $((before + SCRIBBLER_PAGES))
	for guest in plain child a1 a2 none; do
		same "$(sharing ask $guest)" "$sum"
	done
}

# has_used_at_most BEFORE MIB
has_used_at_most() {
	free_pages_are_at_least $(($1 - $2 * 256))
}

# Only in test-all.
test_a_hundred_generations_keep_bounded_memory() {
	local n before sum

	scribbler_bake memory=16
	before=$(settled_free_pages)
	copy g0 tenant=t private_memory=2
	# Each writes 1 MiB, so layers that piled up would take 100.
	for ((n = 1; n <= 100; n++)); do
		sum=$(sharing ask g$((n - 1)) 'write 256' "cpu $((256 + n * 30))")
		chaos fork --wait g$((n - 1)) g$n
		chaos destroy g$((n - 1))
	done
	same "$(sharing ask g100)" "$sum"
	has_changed g100 356
	eventually has_used_at_most "$before" 20
	# The same for one parent that goes on.
	for ((n = 1; n <= 30; n++)); do
		sum=$(sharing ask g100 'write 256')
		chaos fork g100 brief
		chaos destroy brief
	done
	eventually has_used_at_most "$before" 20
	chaos destroy g100
	chaos baked remove s
	eventually memory_is_back "$before"
}

# Only in test-all.
test_parents_templates_and_children_go_in_any_order() {
	local order name before left

	scribbler_bake memory=16
	for order in {template,parent,child,grandchild}.{template,parent,child,grandchild}.{template,parent,child,grandchild}.{template,parent,child,grandchild} ''; do
		[[ $order == *template* && $order == *parent* && $order == *grandchild* && .$order. == *.child.* ]] || continue
		: "${before:=$(settled_free_pages)}"
		copy parent tenant=t
		has_changed parent 10 'write 10'
		chaos fork --wait parent child
		has_changed child 11 'cpu 1000'
		chaos fork --wait child grandchild
		left=" parent:10 child:11 grandchild:11 "
		for name in ${order//./ }; do
			if [[ $name == template ]]; then
				sharing destroy "$(sharing templates)"
				continue
			fi
			has_changed "$name" "$(grep -oP " $name:\K\d+" <<<"$left")"
			chaos destroy "$name"
		done
		eventually memory_is_back "$before"
	done
	[[ $before ]]
}

# Only in test-all.
test_refused_fork_leaves_the_parent_as_it_was() {
	local free

	scribbler parent
	probe other ready
	pv_probe pv ready
	refused "already exists" chaos fork parent child other
	refused "already exists" chaos fork parent parent
	refused "given twice" chaos fork parent child child
	refused "maxvcpus cannot change" chaos fork parent child maxvcpus=2
	refused "cannot open" chaos fork parent child userdata=missing
	refused "only a PVH guest" chaos fork pv child
	chaos pause parent
	refused "paused" chaos fork parent child
	chaos unpause parent
	# There is room for the snapshot and for two children, but not for five.
	free=$(settled_free_pages)
	chaos create "$NOOP" name=large memory=$((free * 255 / 256 / 256 - 72))
	refused "not enough host memory" chaos fork parent c1 c2 c3 c4 c5
	is_gone c1
	has parent shared_kib 0
	same "$(sharing claimed)" 0
	has_changed parent 0
}

# Only in test-all.
test_fork_that_is_killed_at_any_hypercall_leaves_the_parent_whole() {
	local n status before

	scribbler parent
	has_changed parent 10 'write 10'
	chaos fork --wait parent child
	chaos destroy child
	before=$(settled_free_pages)
	for ((n = 1; ; n += 3)); do
		status=0
		strace -o calls -e trace=ioctl -e "inject=ioctl:signal=KILL:when=$n" chaos fork parent child || status=$?
		chaos destroy child 2>/dev/null || true
		has_changed parent 10
		has parent shared_kib 0
		((status)) || break
	done
	((n > 30))
	eventually memory_is_back "$before"
}

test_parent_keeps_its_connection_and_the_child_has_its_own_address() {
	local answer

	keeper "" tenant=t
	keeper_answers 1 0
	chaos fork --wait keeper child extra=ip=198.18.0.8/16
	keeper_answers 2 0
	exec 3<>/dev/tcp/198.18.0.8/7
	echo >&3
	read -r -t "$PATIENCE" -u 3 -a answer
	same "${answer[0]} ${answer[3]} ${answer[4]}" "2 1 intact"
	keeper_answers 3 0
	# Each generation's address takes the place of the last.
	chaos fork --wait child grandchild extra=ip=198.18.0.9/16
	same "$(chaos list -l grandchild | jq -r '.[0].config.cmdline')" ip=198.18.0.9/16
	refused 198.18.0.8 chaos fork child twin
}
