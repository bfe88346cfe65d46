# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# Running one test, and the checks that decide it. Nothing here needs Xen.
#
# A test stops at its first failing command. It also fails if a command in any $(...) does, unless
# the test looks at that status itself. A test that could not do its job, as when it calls a
# missing command or misuses a check, is BROKEN and not FAILED.

# Subshells cannot stop the test, so they leave a word here.
FINDINGS=/dev/null

fail() {
	echo "$*" >&2
	return 1
}

broken() {
	echo "the test is broken: $*" >&2
	echo broken >>"$FINDINGS"
	return 125
}

command_not_found_handle() {
	broken "there is no command \"$1\""
}

# on_error STATUS: bash turns `set -e` off inside $(...), which is how this knows of one.
on_error() {
	local frame=1

	while [[ ${BASH_SOURCE[frame]-} == "${BASH_SOURCE[0]}" ]]; do
		frame=$((frame + 1))
	done
	[[ ! ${BASH_SOURCE[frame]-} || ${FUNCNAME[1]} == judge_test ]] ||
		echo "${BASH_SOURCE[frame]##*/}:${BASH_LINENO[frame - 1]}: status $1: ${BASH_COMMAND/#return*/a check failed}" >&2
	(($1 != 126 && $1 != 127)) || echo broken >>"$FINDINGS"
	if [[ $- == *e* ]]; then
		echo stopped >>"$FINDINGS"
	else
		echo failed >>"$FINDINGS"
		exit "$1"
	fi
}

# judge_test FOLDER FUNCTION: run it there, and set `verdict` to ok, FAILED or BROKEN.
# Never call this as a condition, which would turn `set -e` off.
# shellcheck disable=SC2034 # The caller reads it.
judge_test() {
	local FINDINGS=$1.findings status found

	: >"$FINDINGS"
	(
		set -eEuo pipefail
		trap 'on_error $?' ERR
		cd "$1"
		"$2"
	)
	status=$?
	read -r -d '' found <"$FINDINGS"
	# What ends a shell without its trap is an error such as a variable that is not set.
	if [[ $found == *broken* || ($status != 0 && ! $found) ]]; then
		verdict=BROKEN
	elif [[ $status != 0 || $found == *failed* ]]; then
		verdict=FAILED
	else
		verdict=ok
	fi
}

# can_compare STATUS PIPE-STATUSES COUNT: from a check's first line. Under `eventually` or before
# `&&`, bash runs no trap. A $(...) in the check's arguments then shows as a status that no
# pipeline has had.
can_compare() {
	(($3 == 2)) || broken "${FUNCNAME[1]} takes 2 arguments, and got $3" || return
	[[ $1 == 0 || $2 == *[1-9]* ]] || fail "the command for ${FUNCNAME[1]} ended with status $1"
}

# same GOT WANTED
same() {
	can_compare $? "${PIPESTATUS[*]}" $# || return
	[[ $1 == "$2" ]] || fail "got \"$1\", wanted \"$2\""
}

# contains TEXT PART
contains() {
	can_compare $? "${PIPESTATUS[*]}" $# || return
	[[ $2 ]] || broken "every text contains an empty one" || return
	[[ $1 == *"$2"* ]] || fail "\"$2\" is not in: $1"
}

# lacks TEXT PART
lacks() {
	can_compare $? "${PIPESTATUS[*]}" $# || return
	[[ $1 != *"$2"* ]] || fail "\"$2\" is in: $1"
}

# matches TEXT REGEX
matches() {
	can_compare $? "${PIPESTATUS[*]}" $# || return
	[[ $1 =~ $2 ]] || fail "/$2/ does not match: $1"
}

# fails STATUS COMMAND...: it ends with just that status. SIGKILL gives 137.
fails() {
	local ended_with=0

	[[ $# -gt 1 && $1 =~ ^[1-9][0-9]*$ ]] || broken "fails needs a status and a command: $*" || return
	"${@:2}" || ended_with=$?
	((ended_with == $1)) || fail "status $ended_with, not $1: ${*:2}"
}

# complains STATUS CAUSE COMMAND...: it ends with that status and one line, which names the cause.
complains() {
	local message status=0

	(($# > 2)) || broken "a cause or a command is missing: ${*:2}" || return
	# A program takes the subshell's place, which spares a fork.
	if declare -F -- "$3" >/dev/null || ! type -P -- "$3" >/dev/null; then
		message=$("${@:3}" 2>&1) || status=$?
	else
		message=$(exec "${@:3}" 2>&1) || status=$?
	fi
	((status == $1)) || fail "status $status, not $1: ${*:3}: $message" || return
	lacks "$message" $'\n' && contains "$message" "$2"
}

# refused CAUSE COMMAND...
refused() {
	complains 1 "$@"
}

# nap MILLISECONDS: under a second, and without the cost of a process.
nap() {
	local seconds

	[[ -p /run/silence ]] || mkfifo /run/silence
	printf -v seconds 0.%03d "$1"
	read -r -t "$seconds" seconds <>/run/silence || true
}

# eventually COMMAND...: within PATIENCE seconds.
# It asks less and less often, as asking takes the one CPU from what it waits for.
eventually() {
	local deadline=$((SECONDS + PATIENCE)) pause_ms=40

	while true; do
		"$@" 2>/dev/null && return
		nap $pause_ms
		pause_ms=$((pause_ms < 600 ? pause_ms * 3 / 2 : 900))
		if ((SECONDS >= deadline)); then break; fi
	done
	"$@" || fail "never came true: $*"
}
