// SPDX-License-Identifier: BSD-2-Clause
/* The managed networks, whose subnets the host may have been given routes to since. */
#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "api/doctor/doctor.h"
#include "state/network.h"

static void check_network(struct checkup *checkup, const struct network *network)
{
	struct chaos_error error;

	if (subnet_check_routes(&network->subnet, &error) ||
	    (network->subnet6.family && subnet_check_routes(&network->subnet6, &error)))
		fault(checkup, "network", "remove it, and add it again with another subnet",
		      "%s: %s", network->name, error.message);
	else
		ok(checkup, "network", "%s overlaps none of the host's routes", network->name);
}

void doctor_check_networks(struct checkup *checkup)
{
	cleanup_vector struct vector networks = { 0 };
	struct chaos_error error;
	struct statfs pins;

	if (networks_list(&networks, &error))
		fault(checkup, "network", "remove the file, and add the network again", "%s",
		      error.message);
	for (size_t i = 0; i < networks.count; i++)
		check_network(checkup, (struct network *)networks.items + i);
	if (networks.count && !daemon_is_running(checkup->host->run, "chaos-netd"))
		fault(checkup, "network", "systemctl enable --now chaos-netd",
		      "chaos-netd is not running, and names and DHCP need it");
	if (networks.count && access(NETWORK_DHCP_SERVER, X_OK))
		note(checkup, "network", "apt install dnsmasq-base",
		     "there is no " NETWORK_DHCP_SERVER ", and DHCP needs it");
	if (networks.count && (statfs("/sys/fs/bpf", &pins) || pins.f_type != BPF_FS_MAGIC))
		fault(checkup, "network", "mount -t bpf bpf /sys/fs/bpf",
		      "/sys/fs/bpf is not mounted, and managed networks need it");
}
