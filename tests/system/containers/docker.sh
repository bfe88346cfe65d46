# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# shellcheck disable=SC2016 # The guests expand their own commands.
# containerd's shim, through Debian's Docker. Its firewall would stay for the tests that follow.

# shellcheck source=tests/system/containers/tasks.sh
. /share/tasks.sh

docker() {
	timeout -s KILL $((4 * PATIENCE)) docker "$@"
}

stop_docker() {
	docker ps -aq | xargs -r env docker rm -f
	kill "$1"
	wait "$1" || :
	ip link delete docker0
	stop_containerd
}

start_docker() {
	start_containerd
	dockerd --containerd /run/containerd/containerd.sock --iptables=false --ip-forward=false &>docker.log &
	# shellcheck disable=SC2064 # The variable is gone by then.
	trap "stop_docker $!" EXIT
	eventually docker version >/dev/null
	mkdir root
	tar -C root -xf "$(find $BUSYBOX_LAYOUT/blobs -type f -size +100k)"
	tar -C root -c . | docker import - box >/dev/null
}

inspects_as() {
	same "$(docker inspect -f "$2" "$1")" "$3"
}

# Only in test-all.

test_names_resolve_on_a_network_that_the_user_has_created() {
	start_docker
	docker network create --subnet 198.19.8.0/24 own
	dnsmasq --conf-file=/dev/null --no-resolv --bind-interfaces --listen-address 198.19.8.1 \
		--host-record=far.example,192.0.2.7 --pid-file="$PWD/dnsmasq.pid"
	docker run -d --name web --network own "${RUNTIME[@]}" box sh -c 'echo up >/tmp/index.html; exec httpd -f -h /tmp'
	docker run -d --name client --network own --dns 198.19.8.1 "${RUNTIME[@]}" box sleep 9999
	same "$(docker exec client wget -qO- web)" up
	contains "$(docker exec client nslookup -type=a far.example)" 192.0.2.7

	# The same question over TCP, whose answer ends with the address.
	printf '\0\35\0\1\1\0\0\1\0\0\0\0\0\0\3far\7example\0\0\1\0\1' >question
	same "$(docker exec -i client nc 127.0.0.11 53 <question | tail -c 4 | od -An -tu1 | xargs)" "192 0 2 7"
	kill "$(<dnsmasq.pid)"
	docker rm -f web client
	docker network rm own
	end_test
}

test_docker_runs_a_container_in_a_guest() {
	start_docker
	mkdir data
	echo input >sent
	fails 7 docker run --rm -i "${RUNTIME[@]}" --hostname named -v "$PWD/data:/data" -v kept:/kept box sh -c '
		cat - /sys/hypervisor/type /etc/hostname; echo error >&2; echo out | tee /data/new >/kept/new; exit 7' <sent >out 2>err
	same "$(<out),$(tail -n 1 err),$(<data/new)" $'input\nxen\nnamed,error,out'
	same "$(docker run --rm -t -v kept:/kept "${RUNTIME[@]}" box sh -c 'echo $(tty) $(cat /kept/new)')" $'/dev/pts/0 out\r'
	fails 127 docker run --rm "${RUNTIME[@]}" box nosuch
	fails 125 docker run --rm "${RUNTIME[@]}" --network host box true 2>err
	has_line err "cannot share the host's network namespace"

	docker run -d --name web "${RUNTIME[@]}" --init -m 64m -p 127.0.0.1:8080:80 box \
		sh -c 'echo up | tee -a /tmp/index.html; exec httpd -f -h /tmp'
	eventually curl -sSf -o page 127.0.0.1:8080
	same "$(<page),$(docker logs web)" up,up
	docker cp sent web:/tmp
	same "$(docker exec -u 1000 web sh -c 'id -u; cat /tmp/sent')" $'1000\ninput'
	matches "$(docker stats --no-stream --format '{{.MemUsage}} {{.PIDs}}' web)" '^[0-9.]+[KM]iB / 64MiB 2$'
	docker pause web
	fails 28 curl -s --max-time 3 127.0.0.1:8080
	docker unpause web
	docker restart web
	eventually curl -sSf -o page 127.0.0.1:8080
	same "$(<page)" $'up\nup'
	docker kill -s TERM web
	same "$(docker wait web)" 143
	contains "$(docker diff web)" "A /tmp/index.html"

	fails 137 docker run --name hog "${RUNTIME[@]}" -m 32m box tail /dev/zero
	eventually inspects_as hog '{{.State.OOMKilled}}' true
	docker rm web hog
	end_test
}
