# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# Wrong would be: a label that is lost or is another guest's, or a literal value that sets more.

# configured GUEST FILTER: what jq finds in its config.
configured() {
	chaos list --long -- "$1" | jq -cr ".[0].config | $2"
}

test_labels_outlast_a_restart_and_a_save() {
	local id

	probe p ready --wait 'labels=["tier=web", "note=a \"b\", c"]'
	id=$(field p id)
	chaos reboot p
	eventually has_new_id p "$id"
	same "$(configured p .labels)" '{"tier":"web","note":"a \"b\", c"}'

	keeper "" labels=tier=web labels+=zone=a
	chaos save keeper file
	chaos restore file labels+=tier=db
	same "$(configured keeper .labels)" '{"tier":"db","zone":"a"}'
	keeper_answers 1 1
}

test_a_pooled_guest_has_only_its_own_labels() {
	chaos pool add "$NOOP" 1 labels=of=pool
	same "$(chaos create --json "$NOOP" name=own labels=of=guest | jq -r .shell)" image
	same "$(configured own .labels)" '{"of":"guest"}'
}

test_a_guest_starts_from_literal_settings() {
	local name='a"; memory = 64; #' disk='d,cdrom ", "x'

	mkdir home
	cp "$GUESTS/probe" home/kernel
	truncate -s 1M "home/$disk"
	same "$(from-settings "$PWD/home" "$disk" name "$name" kernel kernel type pvh memory 2 \
		extra "ready '\"\\n" labels 'owner=me", "x=y')" 'me", "x=y'
	eventually logged "$name" "ready '\"\\n"
	same "$(configured "$name" '[.maxmem_mib, (.vifs, .disks, .labels | length)]')" '[2,1,1,1]'
	same "$(configured "$name" '.disks[0] | .devtype + " " + .target')" "disk $PWD/home/$disk"
}

# Only in test-all.
test_guests_start_from_parsed_and_copied_settings() {
	orchestrate twins "$NOOP"
	same "$(configured first '.labels | tojson')" '{"both":"a\", \"b=c","one":"1"}'
	same "$(configured second '.labels | tojson')" '{"both":"a\", \"b=c","two":"2"}'
}
