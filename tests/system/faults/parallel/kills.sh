# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if SIGKILL, at any moment, lost a guest, left half of one, or hung a command.

# Only in test-all.

# shellcheck source=tests/system/guard.sh
. /share/guard.sh

# Sets `command` to one that fits the subject's state.
choose_command() {
	if [[ -e /run/chaos/names/subject ]]; then
		rm -f saved
		case $((RANDOM % 3)) in
		0) command=(destroy subject) ;;
		1) command=(save subject saved) ;;
		2) command=(reboot subject) ;;
		esac
	elif [[ -e saved ]]; then
		command=(restore saved)
	else
		command=(create "${SUBJECT[@]}" "disk=vdev=xvda,target=disk")
	fi
}

subject_answers() {
	chaos list subject >/dev/null && tells_the_time "$SUBJECT_ADDRESS"
}

# judge STATUS: of the command, which is 137 if it was killed.
judge() {
	(($1 == 0 || $1 == 137)) || same "$(wc -l <complaint)" 1
	if chaos list subject &>/dev/null; then
		[[ $1 != 0 || ${command[0]} =~ create|restore|reboot ]]
		eventually subject_answers
		# A reboot may still be on its way.
		[[ ${command[0]} != reboot || $1 != 0 ]] || eventually has_rebooted
	else
		[[ ${command[0]} != reboot && ($1 != 0 || ${command[0]} =~ destroy|save) ]]
		[[ ${command[0]} != save || -e saved ]]
	fi
}

has_rebooted() {
	[[ $(field subject id) != "$id" ]] && subject_answers
}

# The socket that it listens on has the name, and so has each client's.
chaosd_is_idle() {
	(($(grep -c chaosd.sock /proc/net/unix) == 1))
}

# kill_at_random chaos|chaosd|xendevd
kill_at_random() {
	local command round pid status id span_ms start pending hits=0

	truncate -s 1M disk
	guard
	chaos pool add "${SUBJECT[0]}" 1
	# The moments are spread over the time that a create takes.
	start=${EPOCHREALTIME/./}
	chaos create --wait "${SUBJECT[@]}" disk=vdev=xvda,target=disk
	span_ms=$(((${EPOCHREALTIME/./} - start) / 1000))
	chaos destroy subject
	for ((round = $(scale 4 100); round > 0 || (!hits && round > -MORE_ROUNDS); round--)); do
		choose_command
		[[ ${command[0]} != reboot ]] || id=$(field subject id)
		echo "chaos ${command[*]}"
		chaos "${command[@]}" 2>complaint &
		pid=$! status=0
		nap $((RANDOM % (span_ms < 999 ? span_ms : 999) + 1))
		pending=(/run/chaos/pending/*)
		[[ ! -e /proc/$pid/exe || ${#pending[@]} == 0 ]] || hits=$((hits + 1))
		if [[ $1 == chaos ]]; then
			kill -KILL $pid 2>/dev/null || true
		else
			daemon kill "$1"
			daemon start "$1"
		fi
		wait $pid || status=$?
		cat complaint
		# chaosd may be finishing what a killed command asked for.
		eventually chaosd_is_idle
		judge $status
	done
	[[ ! -e /run/chaos/names/subject ]] || chaos destroy subject
	chaos pool remove "${SUBJECT[0]}"
	hit_the_race $hits "kills fell while a domain was half made or half gone"
	unharmed
}

test_chaos_is_killed_at_random() {
	kill_at_random chaos
}

test_chaosd_is_killed_at_random() {
	kill_at_random chaosd
}

test_xendevd_is_killed_at_random() {
	kill_at_random xendevd
}
