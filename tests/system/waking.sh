# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# Running chaos-wake on the folder "services".

# service NAME ADDRESS EXAMPLE [LINE...]: VIF_OPTIONS are added to its vif.
service() {
	[[ -d services ]] || mkdir services
	printf '%s\n' "$(<"/usr/share/chaos/examples/$3.cfg")" "name = '$1'" "extra += ' ip=$2/16'" \
		"vif = [ 'ip=$2${VIF_OPTIONS-}' ]" "${@:4}" >"services/$1.cfg"
}

# wake_start [OPTION...]: sets `wake` to its process id.
wake_start() {
	local line

	exec {wake_log}< <(exec chaos-wake --zone lab.test --listen 198.18.0.1 --idle 1000 \
		--metrics metrics --saves saves "$@" services 2>&1)
	wake=$!
	# shellcheck disable=SC2064 # The variable is gone by then.
	trap "kill $wake 2>/dev/null && wait $wake; cat <&$wake_log || true" EXIT
	read -r -t "$PATIENCE" -u "$wake_log" line
	contains "$line" "chaos-wake: serving lab.test on "
}

# wake_stop [TEXT]: it ends well, and has logged that or else nothing.
# shellcheck disable=SC2120 # Some suites pass none.
wake_stop() {
	local log

	kill "$wake"
	wait "$wake"
	log=$(cat <&"$wake_log")
	if (($#)); then contains "$log" "$1"; else same "$log" ""; fi
	[[ ! -e /sys/class/net/wake0 ]]
	ip neighbour flush dev xenbr0
}

metric() {
	sed -n "s/^chaos_wake_$1\(_total\)\? //p" metrics
}

# counted METRIC VALUE
counted() {
	same "$(metric "$1")" "$2"
}

ask() {
	dig +tries=1 +time=30 @198.18.0.1 "$@"
}

# answers_with STATUS DIG-ARGUMENT...
answers_with() {
	contains "$(ask "${@:2}")" "status: $1,"
}
