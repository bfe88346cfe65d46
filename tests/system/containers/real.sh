# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# shellcheck disable=SC2016 # The guests expand their own commands.
# Images of real programs, built from Debian's packages and pulled from a registry on loopback.

# shellcheck source=tests/system/containers/boxes.sh
. /share/boxes.sh

# patiently COMMAND...: a server takes a while to start in the emulator.
patiently() {
	eventually "$@" 2>/dev/null || eventually "$@" 2>/dev/null || eventually "$@"
}

# says_hello ADDRESS:PORT
says_hello() {
	contains "$(curl -sf "http://$1/")" hello
}

test_flask_serves_in_128_mib_and_a_warm_python_is_forked_ten_times() {
	local child

	publish python oci-archive:/share/python.tar
	chaos image pull $REGISTRY/python python
	rm -r store
	chaos run -d --name web -m 128m -p 8080:5000 --tenant t python
	patiently says_hello 127.0.0.1:8080
	chaos fork --wait web child{0..9}
	for child in child{0..9}; do
		same "$(chaos exec "$child" python3 -c 'import socket; print(socket.gethostname())')" "$child"
		says_hello "$(chaos list --json "$child" | jq -r '.[0].addresses[0]'):5000"
	done
	says_hello 127.0.0.1:8080
	head -c 20000000 /dev/urandom >sent
	chaos run --rm -i -m 128m python cat <sent >back
	cmp sent back
	chaos destroy web child{0..9}
	chaos image remove python
}

test_python_is_killed_when_it_fills_its_memory_and_not_when_it_maps_more_than_that() {
	chaos image import /share/python.tar python
	complains 137 "out of memory" chaos run --rm -m 128m --timeout 10 python python3 -c \
		$'hoard = []\nwhile True: hoard.append(b"x" * 4096)'
	same "$(chaos run --rm -m 128m python python3 -c 'if True:
		import mmap
		hoard = b"x" * (85 << 20)
		with open("/large", "w+b") as file:
			file.truncate(200 << 20)
			pages = mmap.mmap(file.fileno(), 0)
		for round in range(3):
			for at in range(0, len(pages), 65536):
				pages[at] += 1
		print(sum(pages[::65536]))')" 9600
	chaos image remove python
}

sql() {
	chaos exec -e PGPASSWORD=word db psql -h 127.0.0.1 -U postgres -Atc "$1"
}

start_database() {
	chaos run -d --name db -e POSTGRES_PASSWORD=word -v rows:/var/lib/postgresql/data $REGISTRY/postgres
	patiently sql 'select 1'
}

test_rows_of_postgresql_survive_a_stop_and_a_destroy() {
	publish postgres oci-archive:/share/postgres.tar
	start_database
	sql "create table t (word text); insert into t values ('first')"
	chaos shutdown db
	same "$(chaos wait db)" 0
	chaos destroy db
	start_database
	sql "insert into t values ('second')"
	chaos destroy db
	start_database
	same "$(sql 'select word from t order by word')" $'first\nsecond'
	chaos destroy db
	chaos volume remove rows
	chaos image remove $REGISTRY/postgres
}

test_static_program_runs_from_an_image_that_has_nothing_else() {
	mkdir root
	cp /usr/bin/busybox root/echo
	tar -C root -cf root.tar .
	umoci init --layout layout
	umoci new --image layout:image
	umoci raw add-layer --image layout:image root.tar
	umoci config --image layout:image --config.entrypoint /echo --config.cmd hello
	publish static oci:layout:image
	same "$(chaos run --rm $REGISTRY/static)" hello
	chaos image remove $REGISTRY/static
}
