# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# The memory and the CPU time that an idle host uses.

readonly IDLE_SECONDS=10

# gauges CASE NUMBER
gauges() {
	local xen dom0 cpu guests

	sleep 15 # until Dom0 has stopped probing the newest neighbours
	read -r xen dom0 cpu guests <<<"$(gauge $IDLE_SECONDS)"
	printf "%s/$1 $2 %s\n" xen-free "$xen" dom0-used "$dom0" dom0-cpu "$cpu" guests-cpu "$guests"
}
