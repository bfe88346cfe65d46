# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# Talking to the scribbler, a guest whose answers show who has written to its memory.

readonly SCRIBBLER_PAGES=$((16 * 256))

# scribbler NAME [ARGUMENT...]
scribbler() {
	chaos create --wait "$NOOP" "name=$1" "kernel=$GUESTS/scribbler" memory=16 "${@:2}"
}

# Make the image "s", and ./copy.cfg for a copy.
scribbler_bake() {
	chaos bake "$NOOP" s "kernel=$GUESTS/scribbler" memory=16 "$@"
	echo 'baked = "s"' >copy.cfg
}

# copy NAME [ARGUMENT...]
copy() {
	chaos create --wait copy.cfg "name=$1" "${@:2}"
}

# has_changed GUEST COUNT [COMMAND...]: after it has obeyed those, so many pages lack the pattern.
has_changed() {
	matches "$(exec sharing ask "$1" "${@:3}")" "^$2 of "
}

writes_all() {
	local changed total

	read -r changed _ total _ <<<"$(exec sharing ask "$1" "write $SCRIBBLER_PAGES")"
	((total > SCRIBBLER_PAGES - 256)) && same "$changed" "$total"
}

# said GUEST WORD: print what followed that word last.
said() {
	chaos logs "$1" | tr -d '\r' | sed -n "s/^$2: //p" | tail -n 1 | grep .
}

# shares_at_least GUEST MIB
shares_at_least() {
	local value

	read_field "$1" shared_kib || return
	((value >= $2 * 1024)) || fail "$1 shares $value KiB"
}

# Xen frees a domain's last pages after a while, and keeps a few for its own small allocations.
memory_is_back() {
	free_pages_are_at_least $(($1 - 8)) && same "$(exec sharing claimed)" 0
}

# Once nothing of earlier tests is still on its way back.
settled_free_pages() {
	local before=0 now

	while now=$(census free-pages) && ((now != before)); do
		before=$now
		nap 300
	done
	echo "$now"
}
