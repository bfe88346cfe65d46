# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a server in a tinyx image did not answer the moment its guest is ready.

readonly NGINX=/usr/share/chaos/examples/tinyx-nginx.cfg

# start IMAGE [ARGUMENT...]: the test images name their files from their own folder.
start() {
	env -C "/share/linux/$1" chaos create --wait vm.cfg "${@:2}"
}

get() {
	curl -sSf -m "$PATIENCE" "http://198.18.0.2/$1"
}

test_no_xenstored_runs() {
	fails 1 pgrep xenstored
}

test_nginx_serves_as_pv_and_pvh() {
	local type

	for type in pv pvh; do
		chaos create --wait $NGINX type=$type
		contains "$(get "")" "Welcome to nginx"
		chaos destroy tinyx-nginx
	done
}

has_two_workers() {
	same "$(get workers)" 2
}

# Only in test-all.
test_nginx_sees_both_vcpus() {
	local type command='nginx -c /etc/nginx/tinyx.conf & cd /var/www/html; nproc >cpus;'

	command+=' while sleep 1; do ps | grep -c worker.proces[s] >n; mv n workers; done'
	for type in pv pvh; do
		chaos create --wait $NGINX type=$type vcpus=2 "extra+=tinyx.run=\"$command\""
		eventually has_two_workers
		same "$(get cpus)" 2
		chaos destroy tinyx-nginx
	done
}

test_redis_runs_as_its_unit_says_and_saves_at_shutdown() {
	local answer

	start redis
	exec 3<>/dev/tcp/198.18.0.2/6379
	printf 'SET n 41\r\nINCR n\r\n' >&3
	read -r -t "$PATIENCE" -u 3 answer
	read -r -t "$PATIENCE" -u 3 answer
	same "$answer" $':42\r'
	chaos shutdown -w redis
	logged redis "DB saved on disk"
}

# Only in test-all.
test_memcached_is_small_and_reads_its_config() {
	local answer

	start memcached
	exec 3<>/dev/tcp/198.18.0.2/11212
	printf 'set n 0 0 1\r\n7\r\n' >&3
	read -r -t "$PATIENCE" -u 3 answer
	same "$answer" $'STORED\r'
	(($(du -sb /share/linux/memcached | cut -f1) < 12000000))
}

test_dnsmasq_serves_names_and_leases() {
	start dnsmasq
	same "$(dig +short +tries=1 +time="$PATIENCE" @198.18.0.2 guest.test)" 192.0.2.7

	chaos create --wait $NGINX extra+=ip=dhcp
	contains "$(curl -sSf -m "$PATIENCE" http://198.18.1.9/)" "Welcome to nginx"
	chaos shutdown -w tinyx-nginx
	lacks "$(chaos logs tinyx-nginx)" "did not stop"
	lacks "$(chaos logs tinyx-nginx)" "cannot"
}

test_container_runs_as_its_config_says() {
	start oci
	# shellcheck disable=SC2016
	same "$(get "")" '1234:4321 /srv x; y [a "b" $(id)] added'
	logged oci "the container logs"
}

# in_container COMMAND [ARGUMENT...]: print the lines of its output that start with "=".
in_container() {
	start oci "extra+=tinyx.run=\"$1\" tinyx.ready=start" "${@:2}"
	eventually is_gone oci
	chaos logs oci | grep ^=
}

# Only in test-all.
# shellcheck disable=SC2016 # The guest expands these.
test_container_finds_its_name_and_keeps_its_own_hosts() {
	local ask='echo = $(cat /etc/hostname) $(hostname -i) $(hostname localhost; hostname -i)'

	same "$(in_container "$ask")" "= oci 127.0.1.1 127.0.0.1"
	same "$(in_container "$ask" extra+=hostname=mapped)" "= mapped 192.0.2.9 127.0.0.1"
}

# Only in test-all.
# shellcheck disable=SC2016 # The guest expands these.
test_user_other_than_root_can_ping() {
	local ask='for ping in /opt/ping /bin/ping; do su web -c $ping\ -c1\ 198.18.0.1; echo = $?; done;'

	ask+=' echo = $(cat /proc/sys/net/ipv4/ping_group_range);'
	ask+=" echo = \$(su web -c 'grep CapPrm /proc/self/status')"
	same "$(in_container "$ask")" $'= 0\n= 0\n= 0 2147483647\n= CapPrm: 0000000000000000'
}

# Only in test-all.
# shellcheck disable=SC2016 # The guest expands these.
test_files_keep_their_capabilities_with_a_root_setting() {
	local ask='for ping in /opt/ping /bin/ping; do su web -c $ping\ -c1\ 198.18.0.1; echo = $?; done;'

	ask+=' echo = $(stat -f -c %T /) $(stat -c %a:%u /opt/ping)'
	same "$(in_container "$ask" root=/dev/xvda)" $'= 0\n= 0\n= ramfs 755:0'
}

# lease_only ADDRESS
lease_only() {
	start dnsmasq "extra+=tinyx.run=\"dnsmasq --no-resolv --no-ping -K -F $1,$1,255.255.0.0\""
}

# Only in test-all.
test_restored_guest_asks_for_its_lease_again() {
	lease_only 198.18.1.9
	chaos create --wait /usr/share/chaos/examples/tinyx-noop.cfg extra+=ip=dhcp
	chaos save tinyx-noop saved
	chaos destroy dnsmasq
	lease_only 198.18.1.7
	chaos restore saved
	eventually ping -q -c 1 -w 1 198.18.1.7
}

# Only in test-all.
test_guests_of_one_image_have_their_own_keys() {
	local show='md5sum /etc/ssh/*_key /etc/dropbear/*_key /etc/ssl/private/*.key' name banner

	env -C /share/linux/ssh chaos bake vm.cfg ssh "extra+=tinyx.copy=\"$show\""
	echo 'baked = "ssh"' >copy.cfg
	for name in a b; do
		chaos create --wait copy.cfg name=$name
		read -r -t "$PATIENCE" banner </dev/tcp/198.18.0.2/22
		contains "$banner" OpenSSH
		chaos destroy $name
		chaos logs $name | grep '  /etc/'
	done >sums
	same "$(sort sums | uniq -d)" ""
	same "$(wc -l <sums)" 10
}
