# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# shellcheck disable=SC2034 # The suites use these.
# What the suites are written with, beside the plain checks of verdicts.sh.

readonly DAYTIME=/usr/share/chaos/examples/daytime.cfg
readonly NOOP=/usr/share/chaos/examples/noop.cfg
readonly GUESTS=/opt/test-guests
readonly SHELF=/var/lib/chaos/baked
readonly XVDA=51712 XVDB=51728
DEBIAN_KERNEL=$(echo /share/vmlinuz-*)
# Only a bound on a wait for what must happen. No test measures time.
readonly PATIENCE=25

# shellcheck source=tests/system/verdicts.sh
. /share/verdicts.sh
# shellcheck source=tests/system/keeper.sh
. /share/keeper.sh
# shellcheck source=tests/system/managed.sh
. /share/managed.sh

# A fork in Dom0 takes as long as most commands do. Under a test's trap, $(COMMAND) forks twice and
# $(exec COMMAND) once, and each function in between forks again. So what is called often avoids both.

# read_field GUEST NAME: set `value` to one of a guest's JSON fields.
read_field() {
	local json pattern="\"$2\": (\"([^\"\\]*)\"|([0-9a-z]+))[,"$'\n'"]"

	json=$(exec chaos list --json -- "$1") || return
	# jq takes several times as long to start as chaos does, so it gets only the hard cases.
	if [[ $json =~ $pattern ]]; then
		value=${BASH_REMATCH[2]}${BASH_REMATCH[3]}
	else
		value=$(exec jq -r ".[0].$2" <<<"$json")
	fi
}

# field GUEST NAME
field() {
	local value

	read_field "$@" && echo "$value"
}

# has GUEST NAME VALUE
has() {
	local value

	read_field "$1" "$2" || return
	same "$value" "$3"
}

# has_new_id GUEST OLD-ID
has_new_id() {
	local value

	read_field "$1" id && [[ $value != "$2" ]]
}

# has_share GUEST WEIGHT CAP: as Xen has them now.
has_share() {
	local table

	table=$(exec chaos sched-credit2 -d "$1") || return
	matches "$table" " $2 +$3\$"
}

# held_mib GUEST
held_mib() {
	echo $(($(pages held "$(field "$1" id)") / 256))
}

# has_mib GUEST AT-LEAST
has_mib() {
	(($(held_mib "$1") >= $2))
}

# reboot_guest GUEST: wait until it has a new domain.
reboot_guest() {
	local value

	read_field "$1" id || return
	chaos reboot "$1" && eventually has_new_id "$1" "$value"
}

# served_device GUEST [VDEV-NUMBER]: the block device that a disk's back end serves.
served_device() {
	local value number

	read_field "$1" id || return
	number=$(cat /sys/bus/*/devices/"vbd-$value-${2:-$XVDA}"/physical_device) || return
	number=$(readlink "/sys/dev/block/$((0x${number%:*})):$((0x${number#*:}))") || return
	echo "/dev/${number##*/}"
}

# write_disk GUEST FILE OFFSET-KIB KIB [SOURCE]: write the same to its xvda, in its place, and to FILE.
write_disk() {
	head -c "$4K" "${5:-/dev/urandom}" >written
	dd if=written "of=$(served_device "$1")" bs=1M "seek=$3K" oflag=direct,seek_bytes status=none
	dd if=written "of=$2" bs=1M "seek=$3K" oflag=seek_bytes conv=notrunc status=none
}

# disk_holds GUEST FILE [VDEV-NUMBER]
disk_holds() {
	dd "if=$(served_device "$1" "${3-}")" bs=1M iflag=direct status=none | cmp - "$2"
}

disks_are_gone() {
	local left=(/sys/block/dm-* /sys/block/loop*/loop/backing_fil[e] /sys/bus/*/devices/vbd-*)

	same "${left[*]}" ""
}

pool_is_full() {
	same "$(chaos pool list --json | jq 'map(.target - .ready) | add')" 0
}

# logged GUEST TEXT
logged() {
	local log

	log=$(exec chaos logs "$1") || return
	contains "$log" "$2"
}

is_gone() {
	[[ ! -e /run/chaos/names/$1 ]]
}

# probe NAME WORDS [ARGUMENT...]: create the test guest that acts on those words.
probe() {
	chaos create $NOOP "name=$1" kernel=$GUESTS/probe memory=2 "extra=$2" "${@:3}"
}

pv_probe() {
	probe "$1" "$2" type=pv memory=4 kernel=$GUESTS/probe-pv "${@:3}"
}

# booted_three_times PROBE
booted_three_times() {
	(($(chaos logs "$1" | grep -c cmdline) >= 3))
}

# tells_the_time ADDRESS: today's date comes from its port 13.
tells_the_time() {
	local before after answer

	TZ=UTC printf -v before '%(%F)T'
	read -r -t $PATIENCE answer <"/dev/tcp/$1/13"
	TZ=UTC printf -v after '%(%F)T'
	[[ $answer == "$before "* ]] || contains "$answer" "$after "
}

# No domain but Dom0, not even a zombie, and no vif, loop device, layer, back end, record, key, watch or
# half of a baked image.
host_is_clean() {
	local left=(/sys/class/net/vif* /sys/block/loop*/loop/backing_fil[e] /sys/bus/{noxs,xen-backend}/devices/*
		/run/chaos/{domains,names,uuids,pending,restarting,retained,shells,templates,dying}/*
		/sys/block/dm-* /var/lib/chaos/baked/.chaos-* /var/lib/chaos/layers/*)

	same "${left[*]}" "" && same "$(exec census domains)" 1 && xenstore_is_clean
}

xenstore_is_clean() {
	local keys guests=$'\n/(local/domain|libxl|chaos)/([1-9]|0/(error/)?backend/v../)[^\n]*'

	[[ -e /run/xenstore.pid ]] || return 0
	keys=$(exec xenstore-ls -f) || return
	[[ ! $'\n'$keys =~ $guests ]] || fail "XenStore still has:${BASH_REMATCH[0]}" || return
	no_guest_is_watched
}

# A watch outlives the keys that it is on. Dom0's kernel always has some of its own.
no_guest_is_watched() {
	local parts watches guests='/(domain|vif|vbd)/[1-9]'

	xenstore-control watches >/run/watches || return
	mapfile -d '' parts </run/watches
	printf -v watches %s "${parts[@]}"
	contains "$watches" "watch D0: " || return
	# xenconsoled also watches noxs guests, and finds them gone only when a XenStore guest comes or goes.
	[[ ! -e /dev/xen/noxs ]] || watches=$(grep -vE '/console dom[0-9]+$' <<<"$watches")
	[[ ! $watches =~ $guests ]] || fail "still watched: $(grep -E "$guests" <<<"$watches")"
}

# debug/ has them write here.
sanitizers_are_silent() {
	local reports=(/var/log/sanitizer.*)

	((${#reports[@]} == 0)) || { head -n 35 "${reports[@]}" && rm "${reports[@]}" && false; }
}

note_grant_symbols() {
	[[ -s /run/grant-symbols ]] ||
		grep -wE 'nr_grant_frames|gnttab_free_count' /proc/kallsyms | sort -rk 3 |
		cut -d ' ' -f 1 >/run/grant-symbols
}

grants_in_use() {
	note_grant_symbols
	census grants
}

resources() {
	echo "domains $(census domains), channels $(census channels), grants $(grants_in_use)"
}

resources_are() {
	same "$(resources)" "$1"
}

free_pages_are_at_least() {
	local free

	free=$(census free-pages)
	((free >= $1)) || fail "$free pages are free, not $1"
}

# The id that Xen gives the next domain shows whether any was built in between.
next_domid() {
	chaos create --json $NOOP name=marker | jq .id
	chaos destroy marker
}

# stall CALL[:when=N] [STRACE-OPTION...] COMMAND...: start it, and stop it after that system call.
# Its output goes to ./stalled.
stall() {
	rm -f calls
	strace -o calls -e "trace=${1%%:*}" -e "inject=$1:signal=STOP" "${@:2}" &>stalled &
	stalled_tracer=$!
	eventually grep -q 'stopped by SIGSTOP' calls
	stalled_pid=$(pgrep -P $stalled_tracer)
	# shellcheck disable=SC2064 # The variable is gone by then.
	trap "kill -KILL $stalled_pid 2>/dev/null || true" EXIT
}

# Let the command of `stall` go on, and return its status.
unstall() {
	kill -CONT "$stalled_pid"
	wait "$stalled_tracer"
}

is_traced() {
	! grep -q 'TracerPid:.0$' "/proc/$1/task/"*/status
}

# trace_xendevd STRACE-OPTION...: sets `tracer`.
trace_xendevd() {
	strace -f -qq -o calls "$@" -p "$(</run/xendevd.pid)" &
	tracer=$!
	# shellcheck disable=SC2064 # The variable is gone by then.
	trap "kill $tracer 2>/dev/null || true" EXIT
	eventually is_traced "$(</run/xendevd.pid)"
}

# is_held_to GUEST MIB: Xen lets it have that much, and 1 MiB for its special pages.
is_held_to() {
	same "$(pages limit "$(field "$1" id)")" $((($2 + 1) * 256))
}

# As docs/guides/from-xl.md has it.
stand_in_for_xl() {
	dpkg-divert --quiet --local --rename --add /usr/sbin/xl
	ln -s ../bin/chaos /usr/sbin/xl
}

give_xl_its_name_back() {
	[[ -L /usr/sbin/xl.distrib ]] || return 0
	rm /usr/sbin/xl
	dpkg-divert --quiet --local --rename --remove /usr/sbin/xl
}
