# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if managed networks needed a step after the install, did not work from inside
# the daemons' sandboxes, or were lost in a reboot.

test_the_default_network_works_after_the_install() {
	local modules

	modules=$(cut -d ' ' -f 1 /proc/modules)
	daytime_on a network=default 'ports=["13:13", "13:13/udp"]'
	# Every other plug would have waited for them.
	same "$(cut -d ' ' -f 1 /proc/modules)" "$modules"
	tells_the_time "$(address_of a)"
	contains "$(cat </dev/tcp/127.0.0.1/13)" -
	is_kept TCP-LISTEN:13
}

test_names_and_dhcp_work_from_inside_the_sandbox_of_chaos_netd() {
	daytime_on a network=default
	python_on client network=default,mac=06:00:00:00:00:42 >told <<-END
		import socket
		print(socket.gethostbyname("a"))
		s = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
		s.bind(("0.0.0.0", 68))
		discover = b"\x01\x01\x06" + bytes(25) + b"\x06\0\0\0\0\x42" + bytes(202) + b"\x63\x82\x53\x63\x35\x01\x01\xff"
		s.sendto(discover, ("$(gateway_of default)", 67))
		print(".".join(map(str, s.recv(1500)[16:20])) == socket.gethostbyname("client"))
	END
	same "$(<told)" "$(address_of a)"$'\nTrue'
}

# Only in test-all.

before_reboot_a_guest_is_on_a_network_of_its_own() {
	chaos net add kept 10.7.0.0/24 fd00:7::/64
	daytime_on on-kept network=kept
	address_of on-kept >/root/kept-address
}

after_reboot_the_network_is_back_and_the_guest_has_its_address() {
	same "$(</root/kept-address)" "$(address_of on-kept)"
	tells_the_time "$(</root/kept-address)"
}
