# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a guest lost its labels on the way.

# shellcheck source=tests/system/peer/shared/two-hosts.sh
. /share/two-hosts.sh

test_labels_move_with_their_guest() {
	keeper "" labels=tier=web
	chaos migrate keeper peer
	same "$(on peer chaos list --long keeper | jq -c '.[0].config.labels')" '{"tier":"web"}'
}
