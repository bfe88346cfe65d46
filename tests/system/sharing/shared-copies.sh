# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if one copy could change or starve another, or if tenants shared a page.

# shellcheck source=tests/system/scribbler.sh
[[ -v SCRIBBLER_PAGES ]] || . /share/scribbler.sh

# scribble GUEST: write to twelve pages, each by another route.
scribble() {
	has_changed "$1" 9 'cpu 100' 'hypercall 600' 'msr 1100' 'pin 1600' 'copy 2100' 'balloon 2600' \
		'populate 3100' 'remove 3101' 'move 3102' 'grant 3103' 'address 3104'
	sharing write "$1" "$(said "$1" grant)"
	memory-copy "$1" "$(said "$1" address)" 8192
	has_changed "$1" 12
}

test_no_write_by_a_copy_reaches_another() {
	scribbler_bake maxvcpus=2
	copy writer tenant=t
	copy sibling tenant=t
	shares_at_least writer 15
	scribble writer
	shares_at_least writer 15
	has_changed sibling 0
	copy later tenant=t
	has_changed later 0 "operations $(field writer id)"
	same "$(said later operations)" "12 refused"
	chaos destroy writer
	has_changed sibling 0
}

test_copy_that_dirties_everything_harms_only_itself() {
	local events

	scribbler_bake
	copy modest tenant=t private_memory=2
	copy greedy tenant=t private_memory=2 on_crash=preserve
	copy entitled tenant=t
	chaos events >heard &
	events=$!
	has_changed greedy 256 'write 256'
	fails 1 sharing ask greedy "write $SCRIBBLER_PAGES"
	eventually logged greedy "it wrote more than its private_memory of 2 MiB"
	has greedy state crashed
	has greedy private_kib 2048
	eventually grep -q 'greedy.*out-of-memory\|out-of-memory.*greedy' heard
	kill $events
	writes_all entitled
	has_changed modest 0
	has_changed modest 400 'write 400'
}

# Only in test-all.
test_what_a_copy_may_write_is_set_aside() {
	local n

	scribbler_bake
	copy whole tenant=t
	copy small tenant=t private_memory=4
	# What it gives up stays its own.
	has_changed small 2 'balloon 1' 'balloon 2'
	# Other guests take all that Xen will give, down to the last MiB.
	for n in 1024 512 256 128 64 32 16 8 4 2 1; do
		while chaos create -q "$NOOP" "name=f$n-$RANDOM" memory=$n 2>refusal; do :; done
		contains "$(<refusal)" "not enough host memory"
	done
	refused "not enough host memory" copy late tenant=t private_memory=4
	writes_all whole
	has_changed small 900 'write 900'
}

# Only in test-all.
test_copy_cannot_take_more_than_its_limits() {
	scribbler_bake
	copy whole tenant=t
	has_changed whole 0 'hoard 4000'
	# Its size and Xen's slack of 1 MiB count what it shares too.
	(($(said whole hoard) <= 256))
	writes_all whole
}

# Only in test-all.
test_what_others_wrote_is_copied_ahead_and_costs_no_private_memory() {
	local n

	scribbler_bake
	for n in 1 2; do
		copy hog$n tenant=t
		has_changed hog$n 900 'write 900'
	done
	copy third tenant=t private_memory=4
	(($(field third private_kib) > 900 * 4))
	# It needs its 4 MiB for other pages.
	has_changed third 900 'write-last 900'
	copy fourth tenant=t private_memory=4
	has_changed fourth 900 'copy-last 900'
	# A shell was given them under a higher limit.
	chaos pool add copy.cfg 1 tenant=t
	head -c 65536 /dev/zero >data
	copy fifth tenant=t private_memory=1 userdata=data
	has fifth shell image
	has_changed fifth 100 'write-last 100'
	has_changed hog1 900
}

# Only in test-all.
test_copy_that_shrinks_gives_up_what_was_set_aside() {
	scribbler_bake
	copy whole tenant=t
	chaos mem-set whole 8
	has_changed whole 0 'shrink 2048'
	(($(sharing claimed) <= 9 * 256))
	matches "$(sharing ask whole 'write 4096')" '^2[0-9]{3} of 2'
	chaos destroy whole
	copy small tenant=t private_memory=4
	chaos mem-set small 4
	(($(sharing claimed) <= 5 * 256))
	has_changed small 0 'shrink 3072'
	refused "more than its private_memory of 4 MiB" chaos mem-set small 16
}

# destroy_frees GUEST...: at least a whole image comes back with them.
destroy_frees() {
	local before

	before=$(settled_free_pages)
	chaos destroy "$@"
	eventually free_pages_are_at_least $((before + SCRIBBLER_PAGES))
}

test_tenants_share_no_page() {
	local id before

	scribbler_bake
	copy a1 tenant=a
	copy a2 tenant=a
	copy b tenant=b
	copy none
	has none shared_kib 0
	shares_at_least b 15
	same "$(sharing templates | wc -l)" 3
	for id in $(sharing templates); do
		sharing destroy "$id"
	done
	# A page that another guest had would stay.
	destroy_frees b
	destroy_frees none
	before=$(settled_free_pages)
	chaos destroy a1
	(($(settled_free_pages) < before + 1024))
	has_changed a2 0
	destroy_frees a2
	copy again tenant=a
	has_changed again 0
}

# Only in test-all.
test_pool_serves_only_its_tenant() {
	scribbler_bake
	chaos pool add copy.cfg 2 tenant=a private_memory=2
	chaos pool add copy.cfg 1
	copy a tenant=a
	has a shell image
	shares_at_least a 15
	writes_all a
	copy b tenant=b
	has b shell null
	copy none
	has none shell image
	has none shared_kib 0
	chaos pool remove copy.cfg tenant=a
	same "$(chaos pool list --json | jq length)" 1
}

# Only in test-all.
test_sharing_copy_is_saved_and_dumped_without_growing() {
	local sum

	scribbler_bake
	copy c tenant=t private_memory=1
	sum=$(sharing ask c 'write 100')
	chaos dump-core c core
	(($(stat -c %s core) > SCRIBBLER_PAGES * 4096))
	chaos save -c c file
	shares_at_least c 15
	chaos destroy c
	chaos baked remove s
	chaos restore --wait file
	same "$(sharing ask c)" "$sum"
	has c shared_kib 0
	writes_all c
}

# Only in test-all.
test_idle_template_yields_its_memory() {
	local free

	free=$(settled_free_pages)
	scribbler_bake memory=256
	copy c
	chaos destroy c
	same "$(sharing templates | wc -l)" 1
	chaos create "$NOOP" name=large memory=$((free / 256 - 64))
	same "$(sharing templates)" ""
}

# Only in test-all.
test_copies_share_without_chaosd_and_leave_no_template() {
	scribbler_bake
	copy first tenant=t
	copy idle tenant=u
	chaos destroy idle
	daemon stop chaosd
	same "$(sharing templates | wc -l)" 1
	copy second tenant=t
	copy private
	shares_at_least second 15
	same "$(sharing templates | wc -l)" 1
	chaos destroy first second private
	eventually host_is_clean
}

# Only in test-all.
test_copies_that_start_at_once_get_one_template() {
	local n starts=()

	scribbler_bake
	for n in 1 2 3 4 5 6; do
		copy c$n tenant=t &
		starts+=($!)
	done
	for n in "${starts[@]}"; do
		wait "$n"
	done
	same "$(sharing templates | wc -l)" 1
	has_changed c6 0
}

test_list_and_top_show_private_and_shared_memory() {
	scribbler_bake
	copy c tenant=t
	has_changed c 512 'write 512'
	matches "$(chaos list -m c)" $'Private +Shared\nc .* 16 .* 2\\.[0-9] +1[34]\\.[0-9]$'
	matches "$(chaos top -b -i 1 | grep ' c ')" ' 2[0-9]{3} +14[0-9]{3}$'
	refused "set tenant" copy d private_memory=4
	refused "without \"/\"" copy d tenant=a/b
}
