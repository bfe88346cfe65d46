# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# shellcheck disable=SC2016 # The guests expand their own commands.
# It would be wrong if the packages lacked a tool that containers need, or if chaosd's sandbox kept
# it from making their bases and volumes.

# Only in test-all.

# As `docker save` writes it, with this server's shell.
import_shell() {
	local digest

	mkdir root
	cp -L --parents /bin/{sh,sleep} /lib64/ld-linux-x86-64.so.2 /lib/x86_64-linux-gnu/libc.so.6 root
	tar -C root -cf layer.tar .
	digest=$(sha256sum <layer.tar)
	printf '{"architecture":"amd64","os":"linux","rootfs":{"type":"layers","diff_ids":["sha256:%s"]}}' \
		"${digest%% *}" >config.json
	echo '[{"Config":"config.json","Layers":["layer.tar"]}]' >manifest.json
	tar -cf shell.tar manifest.json config.json layer.tar
	chaos image import shell.tar shell
}

test_container_runs_with_a_volume_and_a_share() {
	import_shell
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
		on_poweroff = "retain"
	EOF
	trap 'rm /etc/chaos/auto/noter.cfg' EXIT
	systemctl reload chaos-guests
	eventually logged noter on
	same "$(chaos exec noter sh -c 'while read -r line; do echo $line; done </notes/file')" $'first\nsecond'
	chaos shutdown --wait noter
	chaos cp noter:/file .
	same "$(<file)" own
}
