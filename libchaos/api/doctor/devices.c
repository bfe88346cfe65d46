// SPDX-License-Identifier: BSD-2-Clause
/* The daemons, and what they plug guests' devices into. */
#include <net/if.h>

#include "api/doctor/doctor.h"
#include "api/guest.h"
#include "base/sysfs.h"

void doctor_check_daemons(struct checkup *checkup)
{
	const struct chaos_host *host = checkup->host;

	if (daemon_is_running(host->run, "xendevd"))
		ok(checkup, "xendevd", "it is running");
	else
		fault(checkup, "xendevd", "systemctl enable --now xendevd",
		      "it is not running, and vifs and disks need it");
	if (chaos_host_has_daemon(host))
		ok(checkup, "chaosd", "it is running");
	else
		note(checkup, "chaosd", "systemctl enable --now chaosd",
		     "it is not running, and pools, restarts and migrations need it");
	if (daemon_is_running(host->run, DUTY_STANDBY))
		ok(checkup, "consoled", "chaos-consoled is running");
	else
		note(checkup, "consoled", "systemctl enable --now chaos-consoled",
		     "chaos-consoled is not running, and consoles need it while chaosd is stopped");
}

void doctor_check_loop(struct checkup *checkup)
{
	doctor_check_module(checkup, "loop", "disks that are files", INSTALL_KERNEL);
}

/* It may be a bridge of Open vSwitch, which sysfs does not mark. */
void doctor_check_bridge(struct checkup *checkup)
{
	if (sysfs_exists("/sys/class/net/xenbr0"))
		ok(checkup, "bridge", "xenbr0 is there");
	else
		note(checkup, "bridge", "systemctl enable --now chaos-bridge, or make your own",
		     "there is no xenbr0, so each vif must name its bridge or be routed");
}

static void check_vif(struct checkup *checkup, const struct chaos_guest *guest,
		      const struct config_vif *vif)
{
	char usual[2 * IFNAMSIZ];
	const char *name = vif->vifname[0] ? vif->vifname : usual;

	snprintf(usual, sizeof(usual), "vif%u.%u", chaos_guest_id(guest), vif->devid);
	/* A guest that has ended has no interface. */
	if (!vif_has_bridge(vif) || vif->script == CONFIG_VIF_SITE ||
	    sysfs_exists("/sys/class/net/%s/master", name) ||
	    !sysfs_exists("/sys/class/net/%s", name))
		return;
	fault(checkup, "vif", "make sure that the bridge is there, then: systemctl reload xendevd",
	      "%s: %s is on no bridge, and belongs on %s", chaos_guest_name(guest), name,
	      vif->bridge);
}

void doctor_check_vifs(struct checkup *checkup)
{
	struct chaos_error error;
	struct chaos_guest **guests = chaos_guest_list(checkup->host, &error);

	if (!guests)
		fault(checkup, "vif", "try again", "%s", error.message);
	for (struct chaos_guest **guest = guests; guest && *guest; guest++) {
		/* Another toolstack's guest has none. */
		cleanup_config struct chaos_config *config = chaos_guest_config(*guest, NULL);

		for (uint32_t i = 0; config && i < config->vif_count; i++)
			check_vif(checkup, *guest, &config->vifs[i]);
	}
	chaos_guest_list_free(guests);
}
