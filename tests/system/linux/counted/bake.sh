# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# shellcheck disable=SC2016 # The guest expands these.
# It would be wrong if copies of a baked server shared an address, random bytes or a disk's writes.

# Only in test-all.

# Each copy publishes what it is, and then serves its disk.
ON_COPY='cd /var/www/html/disk; hostname >>log; sync;'
ON_COPY+=' echo $(hostname) $(cat /run/userdata /sys/class/net/eth0/address) $(date +%s)'
ON_COPY+=' $(head -c 16 /dev/urandom | md5sum) >../facts'

# fetch COPY PATH
fetch() {
	local line

	exec 3<>"/dev/tcp/198.18.2.$1/80"
	printf 'GET /%s\r\n' "$2" >&3
	while read -r -t "$PATIENCE" -u 3 line; do
		echo "$line"
	done
}

test_20_copies_of_nginx_serve_at_once() {
	local run='d=/var/www/html/disk; mkdir $d; mount -t ext4 /dev/xvda $d; echo baked >$d/log;'
	local n name data mac time random macs=() randoms=() before image

	truncate -s 4M disk
	busybox mke2fs -F disk >/dev/null
	md5sum disk >sums
	chaos bake /usr/share/chaos/examples/tinyx-nginx.cfg nginx disk=disk,raw,xvda,rw vif=isolated=1 \
		"extra+=tinyx.run=\"$run exec nginx -c /etc/nginx/tinyx.conf\" tinyx.ready=80" \
		"extra+=tinyx.copy=\"$ON_COPY\""
	image=$(stat -c '%n %s %z' "$SHELF"/nginx/*)
	# Of its 80 MiB, more than half are free.
	(($(stat -c %b "$SHELF/nginx/memory") * 512 < 40 << 20))
	echo 'baked = "nginx"' >copy.cfg
	before=$(resources)
	chaos pool add copy.cfg 2
	for n in {1..20}; do
		echo "secret-$n" >data
		chaos create --wait copy.cfg "name=web$n" userdata=data "extra=ip=198.18.2.$n/16"
		((n != 3)) || chaos pool remove copy.cfg
	done

	for n in {1..20}; do
		fetch "$n" facts >answer
		read -r name data mac time random <answer
		same "$name $data" "web$n secret-$n"
		macs+=("$mac") randoms+=("$random")
		fetch "$n" disk/log >log
		same "$(<log)" "baked"$'\n'"web$n"
	done
	same "$(printf '%s\n' "${macs[@]}" "${randoms[@]}" | sort -u | wc -l)" 40
	# Xen's clock is a few seconds off Dom0's in the lab, and the bake is further back.
	((time > $(chaos baked list --json | jq '.[0].time') && time < EPOCHSECONDS + 30))
	# What they read came from their caches, so look at what the disks hold.
	for n in /sys/block/dm-*; do
		[[ $(<"$n/dm/name") != chaos-layer-pool-* ]] || continue
		grep -aoE '^web[0-9]+' "/dev/${n##*/}" | sort -u | xargs
	done >written
	same "$(sort -V written)" "$(printf 'web%s\n' {1..20})"

	chaos destroy web{1..20}
	same "$(stat -c '%n %s %z' "$SHELF"/nginx/*)" "$image"
	chaos baked remove nginx
	eventually host_is_clean
	eventually resources_are "$before"
	same "$(ls -A /var/lib/chaos/layers)" ""
	md5sum --check --quiet sums
}
