# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# Container images. It would be wrong if one came out changed, if a bad one were stored, if one
# that is in use could be removed, or if a failure left anything.

# shellcheck source=tests/system/linux/shared/container-images.sh
. /share/container-images.sh

IMAGES=/var/lib/chaos/images
REGISTRY=127.0.0.1:5000

# add_blob DIRECTORY FILE MEDIA-TYPE: sets `descriptor` and `digest`. It takes the file.
add_blob() {
	local size

	read -r digest _ < <(sha256sum "$2")
	size=$(exec stat -c %s "$2")
	mv "$2" "$1/blobs/sha256/$digest"
	descriptor="{\"mediaType\": \"application/vnd.oci.image.$3\", \"digest\": \"sha256:$digest\", \"size\": $size}"
}

# make_layout DIRECTORY CONFIG LAYER...: without umoci, which is slow to start and mends some input.
# CONFIG is the members of the config's JSON. It sets `id`, and `layer` to the last layer's file.
make_layout() {
	local file descriptor digest layers='' digests=''

	mkdir -p "$1/blobs/sha256"
	for file in "${@:3}"; do
		cp "$file" blob
		add_blob "$1" blob layer.v1.tar
		layers+=,$descriptor digests+=,\"sha256:$digest\" layer=$1/blobs/sha256/$digest
	done
	echo "{$2, \"os\": \"linux\", \"rootfs\": {\"type\": \"layers\", \"diff_ids\": [${digests#,}]}}" >blob
	add_blob "$1" blob config.v1+json
	id=$digest
	echo "{\"schemaVersion\": 2, \"config\": $descriptor, \"layers\": [${layers#,}]}" >blob
	add_blob "$1" blob manifest.v1+json
	echo "{\"schemaVersion\": 2, \"manifests\": [$descriptor]}" >"$1/index.json"
	echo '{"imageLayoutVersion": "1.0.0"}' >"$1/oci-layout"
}

# make_simple DIRECTORY [ARCHITECTURE]: its one file, /name, holds the directory's name.
make_simple() {
	echo "$1" >name
	tar -cf name.tar name
	make_layout "$1" "\"architecture\": \"${2:-amd64}\"" name.tar
}

# store_has [ID...]: and nothing else. It runs no command that would sweep.
store_has() {
	local found=("$IMAGES"/.chaos-* "$IMAGES"/[0-9a-f]*) wanted

	for wanted; do
		[[ -d $IMAGES/$wanted ]] || fail "$wanted is not stored" || return
	done
	((${#found[@]} == $#)) || fail "the store has: ${found[*]}"
}

names_are() {
	same "$(chaos image list --json | jq -c 'map(.names)')" "$1"
}

# Undo what a test has left, also a failed one.
clear_up() {
	[[ ! ${registry-} ]] || stop_registry
	! mountpoint -q root || umount root
	! mountpoint -q $IMAGES || umount -l $IMAGES
	rm -rf $IMAGES /root/.docker /etc/containers/certs.d
}

# describe DIRECTORY: all that tar can tell of its files.
describe() {
	tar -C "$1" --sort=name --format=pax --numeric-owner --xattrs --xattrs-include='*' --no-recursion \
		--pax-option=delete=atime,delete=ctime,exthdr.name=pax --null -c \
		-T <(env -C "$1" find . -mindepth 1 -print0 | sort -z) | tr -s '\0' '\n' | cat -v
}

test_layers_are_merged_and_files_keep_all_that_they_have() {
	local id layer

	trap clear_up EXIT
	mkdir -p lower/{opaque/old,kept,swapped} upper/{opaque,kept} root
	touch lower/kept/{gone,stays} lower/swapped/file upper/{opaque/{new,.wh..wh..opq},kept/.wh.gone}
	head -c 300000 /dev/urandom >lower/large
	echo setuid | tee lower/setuid lower/capable upper/swapped $'upper/e\xcc\x81 \xff\n=' >/dev/null
	ln lower/setuid lower/kept/same
	ln -s ../large lower/kept/link
	mknod lower/device b 259 70000
	mkfifo lower/fifo
	chown -h 3000000:4000000000 lower/{setuid,kept/link}
	chmod 4751 lower/setuid
	chmod 1777 upper/kept
	setcap cap_net_raw=ep lower/capable
	touch -d @1500000000.5 lower/large
	touch -d @5000000000.000000007 lower/capable
	tar -C lower --format=pax --xattrs --xattrs-include='*' -cf lower.tar .
	tar -C upper --format=pax -cf upper.tar .
	mkdir -p top/marked
	tar -C top --format=pax --pax-option=SCHILY.acl.default:=u::rwx$'\n'u:7:r--$'\n'g::---$'\n'm::r--$'\n'o::--- \
		-cf acl.tar marked
	tar -C top --acls -xf acl.tar
	tar -C top --format=pax --xattrs --xattrs-include='*' -cf top.tar \
		--pax-option=SCHILY.xattr.user.a:=b,SCHILY.xattr.trusted.overlay.opaque:=y marked
	make_layout layout '"config": {"Entrypoint": ["a b", ""], "Cmd": ["c\nd"], "Env": ["E=f=g", "H"],
		"User": "i:j", "WorkingDir": "k", "StopSignal": "SIGRTMIN+3", "Volumes": {"/l": {}, "/m": {}}}' \
		lower.tar upper.tar top.tar
	tar -C layout -cz . | chaos image import - merged

	same "$(tr '\0' '|' <"$IMAGES/$id/settings")" \
		$'entrypoint=a b|entrypoint=|cmd=c\nd|env=E=f=g|user=i:j|workdir=/k|stop_signal=37|volume=/l|volume=/m|'
	same "$(chaos image list --json | jq -c '.[] | [.id, .names, .volumes, .bytes > 300000]')" \
		"[\"$id\",[\"merged:latest\"],[\"/l\",\"/m\"],true]"
	same "$(stat -c %a $IMAGES "$IMAGES/$id"{,/root.erofs})" $'700\n700\n400'
	rm -r lower/{opaque/old,kept/gone,swapped}
	tar -C lower --exclude='.wh.*' -xf upper.tar
	tar -C lower --xattrs --xattrs-include='user.*' --xattrs-include='system.*' -xf top.tar
	modprobe erofs
	mount -t erofs -o ro,nodev,nosuid "$IMAGES/$id/root.erofs" root
	same "$(stat -c '%a %u %g' root)" "755 0 0"
	describe lower >wanted
	describe root >got
	diff wanted got
	same "$(grep -aoE 'xattr\.[a-z_.]*' got | sort | xargs)" \
		"xattr.security.capability xattr.system.posix_acl_default xattr.user.a"
}

test_an_image_has_names_and_goes_with_the_last() {
	local id layer first

	trap clear_up EXIT
	make_simple first
	first=$id
	chaos image import first python
	tar -C first -cf first.tar .
	chaos image import first.tar "host:5000/a/b@sha256:$id"
	store_has "$first"
	matches "$(chaos image list)" $'\n'"python:latest +${id:0:12} "
	refused "has 2 names" chaos image remove "${id:0:4}"
	chaos image remove docker.io/library/python:latest
	refused 'there is no image "python"' chaos image remove python
	chaos image remove "sha256:$id"
	store_has

	chaos image import first app
	make_simple second
	chaos image import second app:latest
	store_has "$id"
	chaos image remove app
	store_has
	names_are '[]'
}

test_an_image_that_is_in_use_stays() {
	local id layer first

	trap clear_up EXIT
	make_simple first
	first=$id
	chaos image import first app
	chaos bake "$NOOP" "run-${id:0:16}-1"
	chaos bake "$NOOP" run-0123456789abcdef-1
	echo "baked = 'run-${id:0:16}-1'" >copy.cfg
	chaos create copy.cfg name=user
	refused 'image "app" is in use by the guest "user"' chaos image remove app
	names_are '[["app:latest"]]'

	make_simple second
	chaos image import second app
	names_are '[["app:latest"],[]]'
	chaos pool add copy.cfg 1
	chaos destroy user
	refused "image \"${first:0:12}\" is in use by a pool" chaos image remove "${first:0:12}"
	chaos pool remove copy.cfg
	names_are '[["app:latest"]]'
	same "$(ls "$SHELF")" run-0123456789abcdef-1
	refused "in use by a command" flock -s "$IMAGES/$id" chaos image remove app
}

test_bad_input_is_refused_and_changes_nothing() {
	local id layer good

	trap clear_up EXIT
	make_simple good
	good=$id
	chaos image import good app
	tar -C good -cf good.tar .
	refused "cannot open absent: No such file" chaos image import absent app
	refused "is not an image's name" chaos image import good ../App
	refused "it is not a tar archive" chaos image import name app
	refused 'not "docker export"' chaos image import name.tar app
	head -c 5000 good.tar >cut.tar
	refused "damaged" chaos image import cut.tar app
	refused "damaged" chaos image import - app < <(gzip <good.tar | head -c 400)
	sed -i s/good/evil/ "$layer"
	refused "layer 1 does not match its digest" chaos image import good app
	make_simple arm arm64
	refused "is for linux/arm64, not linux/amd64" chaos image import arm app
	make_simple other
	refused 'mkfs.erofs is not installed (run "apt install erofs-utils")' \
		env PATH=/absent /usr/bin/chaos image import other app
	store_has "$good"
	names_are '[["app:latest"]]'
}

# start_registry [SETTING...]: on the port 5000 of loopback. It sets `registry`.
start_registry() {
	printf '%s\n' 'version: 0.1' "storage: {filesystem: {rootdirectory: $PWD/registry}}" \
		"http: {addr: '$REGISTRY'${TLS-}}" "$@" >registry.yml
	docker-registry serve registry.yml &>registry.log &
	registry=$!
	eventually grep -q 'listening on' registry.log
}

stop_registry() {
	kill "$registry"
	wait "$registry" || true
}

restart_registry() {
	stop_registry
	start_registry "$@"
}

# push DIRECTORY NAME [SKOPEO-OPTION...]
push() {
	skopeo copy -q --dest-tls-verify=false "${@:3}" "oci:$1" "docker://$REGISTRY/$2"
}

layer_requests() {
	grep -c '"GET /v2/.*/blobs/' registry.log
}

test_a_pull_downloads_only_what_is_not_stored() {
	local id layer requests

	trap clear_up EXIT
	start_registry
	make_simple first
	push first team/app:1
	chaos image pull $REGISTRY/team/app:1
	same "$(ls "$IMAGES/$id")" $'config.json\nformat\nroot.erofs\nsettings'
	same "$(dump.erofs --cat --path=/name "$IMAGES/$id/root.erofs")" first
	requests=$(layer_requests)
	chaos image pull $REGISTRY/team/app:1 short
	same "$(layer_requests)" "$requests"
	names_are "[[\"$REGISTRY/team/app:1\",\"short:latest\"]]"
	store_has "$id"
}

# Only in test-all.

test_the_longest_attribute_and_an_image_without_files() {
	local id layer value

	trap clear_up EXIT
	printf -v value %08000d 7
	mkdir root empty
	tar --format=pax "--pax-option=SCHILY.xattr.user.long:=$value" -cf long.tar empty
	make_layout long '"config": null' long.tar
	chaos image import long long
	modprobe erofs
	mount -t erofs -o ro "$IMAGES/$id/root.erofs" root
	contains "$(describe root)" "user.long=$value"
	umount root
	make_layout empty '"config": null'
	chaos image import empty empty
	mount -t erofs -o ro "$IMAGES/$id/root.erofs" root
	same "$(stat -c '%a %u' root)$(ls -A root)" "755 0"
}

test_a_pull_chooses_amd64_and_takes_dockers_formats() {
	local id layer descriptor digest

	trap clear_up EXIT
	start_registry
	make_simple arm arm64
	push arm arm
	make_simple both
	cp arm/blobs/sha256/* both/blobs/sha256
	jq -s '{schemaVersion: 2, manifests: [.[0].manifests[0] + {platform: {os: "linux", architecture: "arm64"}},
		.[1].manifests[0] + {platform: {os: "linux", architecture: "amd64"}}]}' {arm,both}/index.json >blob
	add_blob both blob index.v1+json
	echo "{\"schemaVersion\": 2, \"manifests\": [$descriptor]}" >both/index.json
	push both both --all --dest-compress-format zstd --digestfile digest
	push both docker --all --format v2s2

	chaos image pull "$REGISTRY/both@$(<digest)"
	store_has "$id"
	chaos image remove "$id"
	chaos image pull localhost:5000/docker app
	store_has "$id"
	skopeo copy -q --src-tls-verify=false docker://$REGISTRY/docker docker-archive:saved.tar:app
	chaos image remove app
	chaos image import saved.tar app
	same "$(dump.erofs --cat --path=/name "$IMAGES/$id/root.erofs")" both
	refused "is for linux/arm64" chaos image pull $REGISTRY/arm
	store_has "$id"
}

test_a_pull_that_fails_says_why() {
	local id layer

	trap clear_up EXIT
	refused "cannot reach the registry: dial tcp $REGISTRY: connect: connection refused" \
		chaos image pull $REGISTRY/app
	start_registry
	make_simple first
	push first app --preserve-digests
	refused "cannot pull $REGISTRY/app:2: the registry has no such image" chaos image pull $REGISTRY/app:2
	sed -i s/first/worst/ registry/docker/registry/v2/blobs/sha256/*/"${layer##*/}"/data
	refused "does not match its digest" chaos image pull $REGISTRY/app
	mkdir bin
	ln -s /usr/bin/mkfs.erofs bin
	refused "skopeo is not installed" env "PATH=$PWD/bin" /usr/bin/chaos image pull $REGISTRY/app
	store_has
}

# Only a name of loopback's own stands for it, so this one counts as another host.
test_any_other_registry_needs_tls() {
	local id layer certificates=/etc/containers/certs.d/registry.test:5000

	trap 'clear_up; sed -i /registry.test/d /etc/hosts' EXIT
	echo 127.0.0.1 registry.test >>/etc/hosts
	start_registry
	make_simple first
	push first app
	refused "the registry has no TLS" chaos image pull registry.test:5000/app
	openssl req -x509 -newkey ec -pkeyopt group:P-256 -nodes -keyout key -out ca.crt \
		-subj /CN=test -addext subjectAltName=DNS:registry.test 2>/dev/null
	TLS=", tls: {certificate: ca.crt, key: key}" restart_registry
	refused "certificate is not trusted" chaos image pull registry.test:5000/app
	install -D -t $certificates ca.crt
	chaos image pull registry.test:5000/app
	store_has "$id"
}

# log_in FILE PASSWORD
log_in() {
	mkdir -p "${1%/*}"
	echo "{\"auths\": {\"$REGISTRY\": {\"auth\": \"$(printf %s "me:$2" | base64)\"}}}" >"$1"
}

test_a_pull_has_the_users_credentials() {
	local id layer denied="the registry refuses access: check the name, and log in"

	trap 'clear_up; userdel -r puller' EXIT
	export HOME=/root
	useradd -m -u 4321 puller
	start_registry
	make_simple first
	push first app
	htpasswd -Bbn -C 4 me right >passwords
	restart_registry "auth: {htpasswd: {realm: test, path: passwords}}"
	refused "$denied" chaos image pull $REGISTRY/app
	log_in /root/.docker/config.json right
	chaos image pull $REGISTRY/app
	SUDO_UID=4321 chaos image pull $REGISTRY/app
	log_in /root/.docker/config.json wrong
	refused "$denied" chaos image pull $REGISTRY/app

	log_in /home/puller/.config/containers/auth.json right
	chmod 600 /home/puller/.config/containers/auth.json
	SUDO_UID=4321 refused "$denied" chaos image pull $REGISTRY/app
	chown -R puller /home/puller
	chaos image remove "$id"
	SUDO_UID=4321 chaos image pull $REGISTRY/app
	store_has "$id"
}

test_a_full_disk_leaves_nothing() {
	local id layer size

	trap clear_up EXIT
	head -c 2M /dev/urandom >large
	tar -cf large.tar large
	make_layout large.oci '"config": null' large.tar
	mkdir -p $IMAGES
	# The layers do not fit in the first, and the file system does not fit beside them in the second.
	for size in 1m 3m; do
		mount -t tmpfs -o size=$size full $IMAGES
		refused "cannot write the image: No space left" chaos image import large.oci app
		store_has
		umount $IMAGES
	done
	refused "Input/output error" strace -o /dev/null -e inject=fsync:error=EIO chaos image import large.oci app
	store_has
}

has_ended() {
	[[ ! -e /proc/$1/exe ]]
}

test_an_interrupted_or_killed_import_leaves_nothing() {
	local id layer command

	trap clear_up EXIT
	make_simple first
	mkdir bin
	printf '#!/bin/sh\necho $$ >%s/tool\nexec sleep 1000\n' "$PWD" >bin/mkfs.erofs
	chmod +x bin/mkfs.erofs

	PATH=$PWD/bin:$PATH script -qefc "echo \$\$ >importer; exec chaos image import first app" shown >/dev/null &
	command=$!
	eventually grep -q 'importing: 0 of 0 MiB' shown
	eventually test -s tool
	names_are '[]'
	kill -INT "$(<importer)"
	fails 1 wait $command
	contains "$(<shown)" "cannot import first: it was interrupted"
	store_has
	eventually has_ended "$(<tool)"

	rm tool
	PATH=$PWD/bin:$PATH chaos image import first app &
	command=$!
	eventually test -s tool
	kill -KILL $command
	fails 137 wait $command
	eventually has_ended "$(<tool)"
	fails 1 store_has
	names_are '[]'
	store_has

	fails 137 strace -o /dev/null -e inject=symlinkat:signal=KILL chaos image import first app
	store_has "$id"
	names_are '[]'
	store_has
}

test_two_imports_of_one_image_store_it_once() {
	local id layer

	trap clear_up EXIT
	make_simple first
	mkfifo pipe
	chaos image import pipe slow &
	eventually compgen -G "$IMAGES/.chaos-*"
	chaos image import first quick
	tar -C first -c . >pipe
	wait $!
	store_has "$id"
	names_are '[["quick:latest","slow:latest"]]'
}

test_a_later_format_is_refused_and_can_be_removed() {
	local id layer later='has format 2, and this release of chaos reads only format 1'

	trap clear_up EXIT
	make_simple first
	chaos image import first app
	same "$(<"$IMAGES/$id/format")" "chaos container image 1"
	echo "chaos container image 2" >"$IMAGES/$id/format"
	contains "$(chaos image list)" "$later"
	refused "$later" chaos image import first other
	chaos image remove app
	store_has
}

test_the_busybox_image_of_other_suites_runs() {
	trap clear_up EXIT
	make_busybox_image box --config.user app
	fsck.erofs --extract=files $IMAGES/names/docker.io+library+box:latest/root.erofs
	same "$(chroot files /bin/id app)" "uid=1000(app) gid=1000(app) groups=1000(app),50(staff)"
}
