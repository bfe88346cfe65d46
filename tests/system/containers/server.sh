# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# shellcheck disable=SC2016 # The guests expand their own commands.
# It would be wrong if the packages lacked a tool that containers need, or if chaosd's sandbox kept
# it from making their bases and volumes.

# shellcheck source=tests/system/linux/shared/container-images.sh
. /share/container-images.sh

test_container_runs_with_a_volume_and_a_share() {
	print_shell_archive '' >shell.tar
	chaos image import shell.tar shell
	same "$(chaos run --rm -m 64m -v notes:/notes -v .:/project shell sh -c 'echo first >/notes/file; echo out >/project/out; echo done')" "done"
	same "$(<out)" out
}

test_container_starts_from_the_directory_of_boot_guests_and_leaves_its_files() {
	cat >/etc/chaos/auto/noter.cfg <<-'EOF'
		name = "noter"
		image = "shell"
		memory = 56
		command = "sh -c 'echo second >>/notes/file; echo own >/file; echo on; sleep 9999'"
		volumes = [ "notes:/notes" ]
	EOF
	trap 'rm /etc/chaos/auto/noter.cfg' EXIT
	systemctl reload chaos-guests
	eventually logged noter on
	same "$(chaos exec noter sh -c 'while read -r line; do echo $line; done </notes/file')" $'first\nsecond'
	chaos shutdown --wait noter
	chaos cp noter:/file .
	same "$(<file)" own
}

before_reboot_a_container_has_ended() {
	chaos run -d --name ended -m 64m shell sh -c 'echo own >/file; echo last words; exit 3'
	same "$(chaos wait ended)" 3
}

after_reboot_it_has_its_status_its_log_and_its_files() {
	same "$(chaos wait ended)" 3
	contains "$(chaos logs ended)" "last words"
	same "$(chaos cp ended:/file - | tar -xO)" own
	chaos destroy ended
}
