# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# Talking to chaos-compute.

# compute_start [OPTION...]: sets `compute` to its process id.
compute_start() {
	local line

	exec {compute_log}< <(exec chaos-compute "$@" 2>&1)
	compute=$!
	# shellcheck disable=SC2064 # The variable is gone by then.
	trap "kill $compute 2>/dev/null && wait $compute || true" EXIT
	read -r -t "$PATIENCE" -u "$compute_log" line
	same "$line" "chaos-compute: listening on 127.0.0.1:8470"
}

compute_has_no_guest() {
	local left=(/run/chaos/names/chaos-compute* /var/log/chaos/chaos-compute*)

	same "${left[*]}" ""
}

# It ends well, has had nothing to complain of, and leaves nothing.
compute_stop() {
	local left

	kill "$compute"
	wait "$compute"
	same "$(cat <&"$compute_log")" ""
	left=(/run/chaos/pools/* /run/chaos-compute*)
	same "${left[*]}" ""
	compute_has_no_guest
	eventually host_is_clean
}

# http_send FD-VARIABLE TARGET PROGRAM [HEADER]: POST on a new connection, with no new process.
http_send() {
	local -n fd=$1
	local LC_ALL=C

	exec {fd}<>/dev/tcp/127.0.0.1/8470
	printf 'POST %s HTTP/1.0\r\nContent-Length: %d\r\n%s\r\n%s' "$2" ${#3} "${4:+$4$'\r\n'}" "$3" >&"$fd"
}

# http_receive FD: sets `reply` to the status and the body, without the time.
http_receive() {
	local whole from=$1

	IFS= read -r -d '' -t "$PATIENCE" -u "$from" whole || (($? == 1))
	exec {from}>&-
	reply="${whole:9:3} ${whole#*$'\r\n\r\n'}"
	reply=${reply%$'\n'}
	reply=${reply%, \"time_us\": *}
}

# post TARGET PROGRAM [HEADER]
post() {
	local connection

	http_send connection "$@"
	http_receive "$connection"
}

# ended_with OUTPUT EXIT-STATUS LIMIT: as JSON, but for the output's quotes.
ended_with() {
	same "$reply" "200 { \"output\": \"$1\", \"exit_status\": $2, \"limit\": $3, \"crashed\": false"
}
