# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a host took a guest from a stranger, or gave one what it was not to.

# shellcheck source=tests/system/peer/shared/two-hosts.sh
. /share/two-hosts.sh

test_peer_with_another_key_is_refused() {
	keeper
	on peer sh -c 'umask 077; printf %064d 7 >/tmp/other.key'
	on_peer configure 'migration_key = "/tmp/other.key"'
	stays "cannot connect to peer: it has another migration_key" keeper peer
	# This one sends the migration in the clear.
	stays "peer" -s "sh -c 'exec socat - TCP:peer:8002 2>/dev/null'" keeper peer
	contains "$(on peer cat /var/log/chaosd.log)" "away: it did not prove"
	on_peer is keeper absent
}

# Only in test-all.
test_host_without_a_conf_neither_listens_nor_admits() {
	keeper
	on peer sh -c "mv $CONF $CONF.kept; daemon stop chaosd; daemon start chaosd"
	same "$(on peer ss -Hltn sport 8002)" ""
	stays "nothing listens on its port 8002" keeper peer
	stays "is not in chaosd.conf's incoming_bridges" -s on keeper peer
	mv $CONF $CONF.kept
	daemon stop chaosd
	daemon start chaosd
	stays "has no migration_key" keeper peer

	echo 'migration_lisen = "::"' >bad.conf
	refused 'bad.conf:1: unknown key "migration_lisen"' chaosd --config bad.conf
	refused "cannot open absent.conf" chaosd --config absent.conf
}

# Only in test-all.
test_refusal_comes_before_the_guest_is_suspended() {
	keeper
	stays "lab refused it: a guest with this name already exists" keeper lab
	on peer chaos create "$NOOP" name=keeper
	stays "peer refused it: a guest with this name already exists" keeper peer
	on_peer configure "incoming_max = 0"
	stays "it takes 0 guests at a time" keeper peer
	same "$KEEPER_RESUMES" 0
}

# shellcheck disable=SC2016
test_host_stays_text() {
	keeper
	stays "was cut" -s "sh -c 'printf \"%s|\" \"\$@\" >words' sh" keeper 'a; $(b)'
	same "$(<words)" 'a; $(b)|chaos|migrate-receive|'
	complains 2 "is not a host" chaos migrate -s on -- keeper -oOption
	is keeper running
	keeper_goes_on
	stays "must be from 1 to 65535" keeper peer:0
}

test_forbidden_disk_is_refused() {
	truncate -s 1M disk
	on peer truncate -s 1M /root/private
	ln -sf /root/private /share/link
	truncate -s 1M /root/private
	probe outside ready --wait "disk=$PWD/disk,raw,xvda,rw"
	refused "peer refused it: disk \"$PWD/disk\" is not in chaosd.conf's incoming_disks" \
		chaos migrate outside peer
	probe linked ready --wait disk=/share/link,raw,xvda,rw
	refused 'disk "/share/link" leads out of "/share"' chaos migrate -s on linked peer
	is linked running
}

# Only in test-all.
test_copy_moves_only_where_its_image_is_allowed() {
	local id

	keeper_bake
	chaos create --wait copy.cfg
	keeper_connect
	stays "baked image \"$SHELF/k\" is not in chaosd.conf's incoming_kernels" keeper peer
	chaos baked export k - | on peer chaos baked import - k
	on_peer configure "incoming_kernels = \"$SHELF\""
	chaos migrate keeper peer
	keeper_ask
	same "$KEEPER_RESUMES $KEEPER_INTACT" "2 intact"
	refused 'in use by the guest "keeper"' on peer chaos baked remove k

	# There it starts again from the image that this host exported.
	id=$(on_peer field keeper id)
	on peer chaos reboot keeper
	on_peer eventually has_another_id_than keeper "$id"
	eventually keeper_connect
	keeper_answers 1 1

	# A restart brings the image's vif back, so the peer must allow it.
	on peer chaos network-detach -f keeper 0
	on_peer configure 'incoming_bridges = []'
	on peer chaos reboot keeper
	eventually peer_logged 'bridge "xenbr0" is not in chaosd.conf'
	on peer sh -c 'chaos destroy keeper && chaos baked remove k'
}

peer_logged() {
	contains "$(on peer cat /var/log/chaosd.log)" "$1"
}

# Only in test-all.
test_link_that_comes_later_is_not_followed_at_a_reboot() {
	local id

	cp "$GUESTS/keeper" /share/kernel
	keeper "" kernel=/share/kernel
	chaos migrate keeper peer
	id=$(on_peer field keeper id)
	on peer chaos reboot keeper
	on_peer eventually has_another_id_than keeper "$id"
	ln -sf /usr/share/chaos/images/noop /share/kernel
	on_peer eventually chaos reboot keeper
	eventually peer_logged 'kernel "/share/kernel" leads out of "/share"'
}

test_guest_takes_a_shell_and_may_stay_paused() {
	keeper
	cp keeper.cfg /share
	on peer chaos pool add /share/keeper.cfg 1 kernel=
	chaos migrate -p keeper peer:8002
	on_peer is keeper paused
	on_peer has keeper shell flavour
	on peer chaos unpause keeper
	keeper_answers 1 1
}
