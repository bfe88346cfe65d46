# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# What idle guests cost, for the scripts that make many.
# shellcheck source=tests/bench/toolstack/host.sh
. "${BASH_SOURCE[0]%/*}/host.sh"
# shellcheck source=tests/bench/toolstack/gauges.sh
. "${BASH_SOURCE[0]%/*}/gauges.sh"

restart_chaosd() {
	if [[ -d /run/systemd/system ]]; then
		timed "$@" 1 systemctl restart chaosd
	else
		timed "$@" 1 daemon restart chaosd
	fi
}

# upkeep CASE NUMBER
upkeep() {
	gauges "$@"
	timed "list/$1" "$2" 3 chaos list
	timed "lookup/$1" "$2" 5 chaos domid "bench-$(($2 / 2))"
	restart_chaosd "restart/$1" "$2"
	pool_add 2 "${pool[@]}"
}
