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
	fails pgrep xenstored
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

test_dnsmasq_serves_names_and_leases() {
	start dnsmasq
	same "$(dig +short +tries=1 +time="$PATIENCE" @198.18.0.2 guest.test)" 192.0.2.7

	chaos create --wait $NGINX extra+=ip=dhcp
	contains "$(curl -sSf -m "$PATIENCE" http://198.18.1.9/)" "Welcome to nginx"
	chaos shutdown -w tinyx-nginx
	lacks "$(chaos logs tinyx-nginx)" "did not stop"
}

test_container_runs_as_its_config_says() {
	start oci
	# shellcheck disable=SC2016
	same "$(get "")" '1234:4321 /srv x; y [a "b" $(id)] added'
	logged oci "the container logs"
}
