# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong for chaos-guests and Debian's xendomains to act on one another's guests.

# Only in test-all.

test_chaos_guests_and_xendomains_keep_to_their_own() {
	xl create -q "$NOOP" 'name="theirs"'
	chaos pool add "$NOOP" 1 store=xenstore
	chaos create --wait "$NOOP" name=stored store=xenstore
	chaos create --wait "$NOOP" name=direct
	# What xendomains would stop.
	same "$(/usr/lib/xen-common/bin/xen-init-list | cut -d ' ' -f 2)" theirs

	chaos-guests save
	is_gone stored
	is_gone direct
	chaos-guests start
	has stored store xenstore
	has direct store noxs
	chaos-guests shutdown
	is_gone stored
	xl domid theirs
}
