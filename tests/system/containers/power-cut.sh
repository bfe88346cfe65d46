# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# shellcheck disable=SC2016 # The guests expand their own commands.
# It would be wrong if a power cut lost what a container has synced, or brought back one that is gone.

# shellcheck source=tests/system/linux/shared/container-images.sh
. /share/container-images.sh

WRITER='echo run >>/runs; sync /runs /; echo on; sleep 9999'

# write GUEST WORD
write() {
	chaos exec "$1" sh -c "echo $2 >/word; sync /word /"
}

# file_of GUEST PATH
file_of() {
	chaos cp "$1:$2" - | tar -xO | xargs
}

before_reboot_containers_have_synced_their_files() {
	print_shell_archive '' >shell.tar
	chaos image import shell.tar shell
	echo 'image = "shell"; memory = 64' >pool.cfg
	chaos pool add pool.cfg 1
	fails 3 chaos run --name ended -m 64m shell sh -c 'echo own >/word; exit 3'
	chaos run -d --name gone -m 64m shell sh -c "$WRITER"
	chaos run -d --rm --name passing -m 64m shell sh -c "$WRITER"
	chaos create --wait pool.cfg name=server on_poweroff=restart "command=sh -c '$WRITER'"
	eventually pool_is_full
	chaos create pool.cfg name=parent "command=sh -c '$WRITER'"
	has parent shell image
	eventually logged parent on
	chaos fork --wait parent child
	chaos rename child heir
	write gone saved
	chaos save gone gone.save
	chaos restore gone.save
	chaos rename gone back
	chaos exec back sh -c 'echo restored >>/word; sync /word'
	chaos run -d --name gone -m 64m shell sh -c "$WRITER"
	chaos destroy gone
	write heir heirs
	write parent parents
	: >/run/cut-power
}

after_reboot_they_have_ended_with_those_files_or_run_again() {
	same "$(chaos list --json | jq -r 'map(.name) | sort | join(" ")')" "Domain-0 back ended heir parent server"
	same "$(chaos wait ended) $(chaos wait parent)" "3 137"
	same "$(file_of ended /word), $(file_of parent /word), $(file_of heir /word)" "own, parents, heirs"
	same "$(file_of back /word)" "saved restored"
	eventually has server phase running
	eventually has_run_twice server
	chaos destroy back ended heir parent server
	eventually disks_are_gone
	same "$(ls /var/lib/chaos/layers)" ""
}

has_run_twice() {
	same "$(file_of "$1" /runs)" "run run"
}
