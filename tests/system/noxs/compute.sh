# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# shellcheck disable=SC2154 # The helpers set these.
# It would be wrong if a request got another's answer, a program got past a limit or forged its
# verdict, or anything outlived a request or the service.

# shellcheck source=tests/system/compute.sh
. /share/compute.sh

COMPUTE_URL=http://127.0.0.1:8470/run
SLEEPER='import time; time.sleep(1000)'

compute_runs() {
	local guests=(/run/chaos/names/chaos-compute.*)

	same ${#guests[@]} "$1"
}

# Only in test-all.
test_200_compute_requests_20_at_a_time() {
	local i before

	before=$(resources)
	compute_start --vms 20 --pool 8 --memory-mib 4 --time-ms $((PATIENCE * 1000))
	for ((i = 1; i <= 200; i++)); do
		((i == 1)) || echo next
		printf 'url = %s\noutput = %d\ndata-binary = "print(%d ** 3); raise SystemExit(%d)"\n' \
			"$COMPUTE_URL" $i $i $i
	done >requests
	curl --no-progress-meter --parallel --parallel-immediate --parallel-max 20 --config requests
	for ((i = 1; i <= 200; i++)); do
		read -r reply <$i
		reply="200 ${reply%, \"time_us\": *}"
		ended_with "$((i ** 3))\\n" $i null
	done
	eventually compute_has_no_guest
	[[ $(chaos pool list --json) =~ \"hits\":\ ([0-9]+) ]]
	((BASH_REMATCH[1] >= 8))
	compute_stop
	eventually resources_are "$before"
}

compute_reports_faults() {
	post /run $'def f():\n    1 / 0\nprint("before")\nf()'
	ended_with 'before\nTraceback (most recent call last):\n  File \"main.py\", line 4, in <module>\n  File \"main.py\", line 2, in f\nZeroDivisionError: divide by zero\n' 1 null
	post /run $'print(1)\n\nif = 2'
	ended_with 'Traceback (most recent call last):\n  File \"main.py\", line 3\nSyntaxError: invalid syntax\n' 1 null
	post /run $'def f(): f()\nf()'
	contains "$reply" 'more times]\nRuntimeError: maximum recursion depth exceeded\n", "exit_status": 1, "limit": null'
	post /run 'import sys; sys.exit("no luck")'
	ended_with 'no luck\n' 1 null
	post /run 'import socket; socket.socket()'
	contains "$reply" "the guest has no vif"
	# struct lets a program follow any pointer.
	post /run 'import struct; print("so far"); struct.unpack("S", bytes(8))'
	same "$reply" '200 { "output": "so far\n", "exit_status": null, "limit": null, "crashed": true'
}

compute_keeps_limits() {
	post '/run?time_ms=1000' $'print("started")\nwhile True: pass'
	contains "$reply" '"exit_status": null, "limit": "time", "crashed": false'
	compute_has_no_guest
	post /run $'kept = []\nwhile True: kept.append(bytearray(50000))'
	contains "$reply" 'MemoryError: memory allocation failed, allocating 50000 bytes\n", "exit_status": 1, "limit": "memory"'
	post /run 'raise MemoryError'
	contains "$reply" '"exit_status": 1, "limit": null'
	post '/run?output_bytes=5' 'print("abcd")'
	ended_with 'abcd\n' 0 null
	post '/run?output_bytes=5' 'while True: print("abcd")'
	ended_with 'abcd\n' null '"output"'
	post /run 'import sys; sys.stdout.buffer.write(b"\", \"limit\": \"time\0\x1b\xc2\x9b\xff")'
	ended_with '\", \"limit\": \"time\u0000\u001b\u009b�", "output_base64": "IiwgImxpbWl0IjogInRpbWUAG8Kb/w==' 0 null
}

compute_refuses_bad_requests() {
	post / pass
	same "$reply" '404 { "error": "no such path: send a program to POST /run" }'
	post /run ''
	contains "$reply" '400 { "error": "the body is empty'
	post '/run?time_ms=60001' pass
	same "$reply" '400 { "error": "time_ms takes a number from 1 to 60000" }'
	post '/run?%ff%1b' pass
	contains "$reply" '400 { "error": "unknown parameter \"�\u001b\"'
	post /run pass 'Origin: null'
	contains "$reply" '403 { "error": "a web page'
}

test_compute_faults_limits_and_bad_requests() {
	local code=(--no-progress-meter --write-out '%{http_code} ' "$COMPUTE_URL" --output)

	compute_start --vms 2 --pool 2 --time-ms 60000 --program-bytes 20000 --output-bytes 1200000
	compute_reports_faults
	compute_keeps_limits
	compute_refuses_bad_requests

	mkdir program
	echo 'import wide' >program/main.py
	# More than a console's log would keep.
	echo 'for i in range(1200): print("%999d" % i)' >program/wide.py
	tar -cf whole.tar -C program main.py wide.py
	head -c 520 whole.tar >cut.tar
	printf '%20001s' '' >large
	same "$(curl "${code[@]}" got --next \
		"${code[@]}" wide --data-binary @whole.tar --next \
		"${code[@]}" damaged --data-binary @cut.tar --next \
		"${code[@]}" form --form program=pass --next \
		"${code[@]}" declared --data-binary @large --next \
		"${code[@]}" chunked --data-binary @large -H 'Transfer-Encoding: chunked')" \
		"405 200 200 415 413 413 "
	printf '%999d\n' {0..1199} | cmp - <(jq -j 'select(.exit_status == 0).output' wide)
	contains "$(<damaged)" "ValueError: tar entry at byte 0"
	contains "$(<chunked)" "limit of 20000 bytes"
	compute_stop
}

# Only in test-all.
test_compute_queue_clients_that_leave_and_stop() {
	local running waiting surplus

	compute_start --vms 1 --queue 1 --pool 1 --time-ms 1000000
	refused "another chaos-compute is running" chaos-compute --listen 127.0.0.1:0
	http_send running /run "$SLEEPER"
	eventually compute_runs 1
	http_send waiting /run 'print("waited")'
	http_send surplus /run 'print("waited")'
	# Whichever of the two was read last is refused.
	until read -r -t 0 -u "$surplus"; do
		read -r waiting surplus <<<"$surplus $waiting"
		sleep 0.1
	done
	http_receive "$surplus"
	same "$reply" '503 { "error": "the queue is full" }'

	exec {running}>&-
	http_receive "$waiting"
	ended_with 'waited\n' 0 null
	eventually compute_has_no_guest

	http_send running /run "$SLEEPER"
	eventually compute_runs 1
	compute_stop
	http_receive "$running"
	same "$reply" '503 { "error": "the service is stopping" }'
}

compute_vm_is_isolated() {
	grep -qx 1 "/sys/class/net/vif$(chaos domid chaos-compute.0).0/brport/isolated"
}

# Only in test-all.
test_compute_clears_up_after_sigkill_and_gives_a_network() {
	local running other pools

	compute_start --vms 3 --pool 1 --memory-mib 4 --time-ms 1000000
	http_send running /run "$SLEEPER"
	http_send other /run "$SLEEPER"
	eventually compute_runs 2
	kill -KILL "$compute"
	wait "$compute" || true
	exec {running}>&- {other}>&-
	compute_runs 2

	compute_start --vms 1 --pool 1 --time-ms 60000 --bridge xenbr0 --ip 198.18.2.1/16
	compute_has_no_guest
	pools=(/run/chaos/pools/*)
	same ${#pools[@]} 1
	post /run 'import socket; socket.create_connection(("198.18.0.1", 7008))'
	# So Dom0 has answered.
	contains "$reply" ECONNREFUSED
	http_send running /run "$SLEEPER"
	eventually compute_vm_is_isolated
	compute_stop
	refused "did not run a trial program" chaos-compute --pool 0 --image /usr/share/chaos/images/daytime
	compute_has_no_guest
}
