# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a Python program gave a wrong result or status, or could crash its guest
# or make it deaf.

MINIPYTHON=/usr/share/chaos/examples/minipython.cfg

# python_output [KEY=VALUE...]: run the example to its end.
python_output() {
	chaos create "$MINIPYTHON" "$@"
	timeout "$PATIENCE" chaos logs -f minipython
}

test_minipython_example_prints_e_and_powers_off() {
	(($(stat -c %s /usr/share/chaos/images/minipython) <= 1000000))
	same "$(python_output on_crash=preserve)" \
		"e = 2.71828182845904523536028747135266249775724709369995
minipython: exit status 0"
	eventually is_gone minipython
}

test_minipython_language_and_modules() {
	tar -cf features.tar -C /share/python/features .
	same "$(python_output ramdisk=features.tar 'vif=[]' "extra=-- $((EPOCHSECONDS - 60))")" \
		$'all is well\nminipython: exit status 42'
}

test_minipython_names_a_missing_program() {
	refused "no program" chaos create --wait "$MINIPYTHON" ramdisk= 'vif=[]'
}

test_minipython_sockets() {
	local answer

	socat TCP-LISTEN:7007,bind=198.18.0.1,reuseaddr,fork EXEC:cat,nofork &
	# shellcheck disable=SC2064 # The variable is gone by then.
	trap "kill $! 2>/dev/null || true" EXIT
	eventually grep -q ':1B5F 00000000:0000 0A' /proc/net/tcp
	chaos create --wait /usr/share/chaos/examples/dnsd.cfg
	chaos create "$MINIPYTHON" ramdisk=/share/python/sockets.py "extra=ip=198.18.0.6/16 dns=198.18.0.4"
	eventually logged minipython listening

	exec 3<>/dev/udp/198.18.0.6/7
	printf one >&3
	printf two >&3
	exec 4<>/dev/tcp/198.18.0.6/7
	echo hello >&4
	same "$(timeout "$PATIENCE" grep -cx HELLO <&4)" 20000
	answer=$(timeout "$PATIENCE" head -c 6 <&3)
	same "$answer" twoone
	same "$(timeout "$PATIENCE" chaos logs -f minipython)" $'listening\nminipython: exit status 0'
}

# Only in test-all.
test_endless_python_obeys_suspend_and_shutdown() {
	local name loops=(
		'while True: pass'
		'sum(range(1 << 60))'
		'import re; re.match("(a|a)*b", "a" * 80)'
		'pow(3, 1 << 8000000, (1 << 4000) + 1)'
	)

	for name in "${!loops[@]}"; do
		printf 'print("looping")\n%s\n' "${loops[name]}" >"$name.py"
		chaos create "$MINIPYTHON" "name=loop$name" "ramdisk=$name.py" 'vif=[]'
		eventually logged "loop$name" looping
		if ((name == 0)); then
			chaos save loop0 saved
			chaos restore saved
		fi
		chaos shutdown -w --timeout "$PATIENCE" "loop$name"
		lacks "$(</var/log/chaos/loop"$name".log)" "exit status"
	done
}

# Only in test-all.
test_minipython_bakes() {
	local n

	cat >main.py <<-'END'
		import os, random, socket, sys
		print(socket.gethostname(), sys.argv[1:], sys.stdin.read().strip())
		print(os.urandom(8).hex())
		print(random.getrandbits(32))
		for kind in socket.SOCK_STREAM, socket.SOCK_DGRAM:
		    unnamed = socket.socket(socket.AF_INET, kind)
		    unnamed.bind(("0.0.0.0", 0))
		    print(unnamed.getsockname()[1])
		server = socket.socket()
		server.bind(("0.0.0.0", 7))
		server.listen(1)
		print("listening")
		server.accept()
	END
	chaos bake "$MINIPYTHON" python ramdisk=main.py
	for n in 1 2 3; do
		echo "input $n" >data
		chaos create "$MINIPYTHON" baked=python name=py$n userdata=data \
			"extra=ip=198.18.2.$n/16 -- word$n"
	done
	for n in 1 2 3; do
		eventually logged py$n listening
		: <"/dev/tcp/198.18.2.$n/7"
		timeout "$PATIENCE" chaos logs -f py$n >output$n
		same "$(sed -n '1p; $p' output$n)" "py$n ['word$n'] input $n"$'\nminipython: exit status 0'
	done
	same "$(sed -sn 2,3p output{1,2} | sort -u | wc -l)" 4
	# Two of 16,384 ports can be the same by chance.
	for n in 4 5; do
		(($(sed -sn ${n}p output{1,2,3} | sort -u | wc -l) > 1))
	done
}

# Only in test-all.
test_minipython_child_leaves_its_parent_what_came_for_that() {
	local parent child accepted backlog

	chaos create "$MINIPYTHON" ramdisk=/share/python/forked.py extra=ip=198.18.0.6/16
	eventually logged minipython listening
	exec {accepted}<>/dev/tcp/198.18.0.6/7 {backlog}<>/dev/tcp/198.18.0.6/7
	printf one >&$accepted
	printf two >&$backlog
	printf three >/dev/udp/198.18.0.6/7
	ping -c 1 -W "$PATIENCE" 198.18.0.6
	echo input >data
	chaos fork --wait minipython child extra=ip=198.18.2.1/16 userdata=data
	read -r -t "$PATIENCE" child </dev/tcp/198.18.2.1/8
	read -r -t "$PATIENCE" parent </dev/tcp/198.18.0.6/8
	same "${child% *}" "child input E104 none E11"
	same "${parent% *}" "minipython - one two three"
	[[ ${child##* } != "${parent##* }" ]]
}
