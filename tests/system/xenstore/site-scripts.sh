# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# Hotplug scripts on a host with both stores. stock/ has the rest of their tests.

# shellcheck source=tests/system/scripts.sh
. /share/scripts.sh

test_script_puts_a_guest_on_xenstore_or_is_refused() {
	local cause='script "vif-site" needs XenStore, and the guest is on noxs'

	make_site_scripts
	refused "$cause" chaos create "$DAYTIME" vif=script=vif-site store=noxs
	chaos create "$NOOP"
	refused "$cause" chaos network-attach noop script=vif-site
	runs_were

	chaos pool add "$DAYTIME" 1 vif=script=vif-site
	eventually pool_is_full
	runs_were
	chaos create --wait "$DAYTIME" vif=script=vif-site
	has daytime store xenstore
	has daytime shell image
	runs_were "vif-site online $(field daytime id)"
	tells_the_time 198.18.0.2
}
