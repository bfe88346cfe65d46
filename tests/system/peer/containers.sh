# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# A container that migrates.

# shellcheck source=tests/system/peer/shared/two-hosts.sh
. /share/two-hosts.sh
# shellcheck source=tests/system/linux/shared/container-images.sh
. /share/container-images.sh

# Only in test-all.

test_container_moves_with_its_layer_to_a_host_that_lists_its_image() {
	make_busybox_image box
	chaos run -d --name g -m 48m --network none box sh -c 'echo kept >/file; sleep 9999'
	refused "incoming_images" chaos migrate g peer
	on_peer configure "incoming_images = [ 'b*' ]"
	chaos migrate --live g peer
	same "$(on peer chaos exec g cat /file </dev/null)" kept
	chaos image remove box
}
