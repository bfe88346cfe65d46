#!/bin/bash
# SPDX-License-Identifier: BSD-2-Clause
# Runs in Dom0. Prints "CASE MICROSECONDS" for each request to chaos-compute.
set -euo pipefail

readonly PORT=8470

start() {
	local line

	read -r line < <(exec chaos-compute --listen 127.0.0.1:$PORT "$@" 2>&1)
	service=$!
	[[ $line == *listening* ]]
}

stop() {
	kill "$service"
	wait "$service"
}

# measure CASE ROUNDS CLIENTS REQUESTS-EACH
measure() {
	post-programs $PORT "${@:2}" | sed "s/^/$1 /"
}

start
measure alone 200 1 1
measure burst 10 20 1
measure sustained 1 20 10
stop

start --pool 0
measure cold 100 1 1
stop
