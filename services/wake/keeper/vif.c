// SPDX-License-Identifier: BSD-2-Clause
/* What Dom0 can tell of a guest through its vif. */
#include <poll.h>
#include <sys/ioctl.h>

#include "base/sysfs.h"
#include "keeper.h"

#define PORT_FORWARDING 3

static uint64_t read_number(const struct vif *vif, const char *file)
{
	uint64_t number;

	sysfs_number(&number, 10, "/sys/class/net/%s/%s", vif->name, file);
	return number;
}

struct vif vif_find(const struct listing *entry, const struct chaos_guest *guest)
{
	const char *name = chaos_config_string(entry->config, CHAOS_CONFIG_VIF_VIFNAME, entry->vif);
	uint32_t devid = chaos_config_number(entry->config, CHAOS_CONFIG_VIF_DEVID, entry->vif);
	struct vif vif;

	if (name)
		snprintf(vif.name, sizeof(vif.name), "%s", name);
	else
		snprintf(vif.name, sizeof(vif.name), "vif%u.%u", chaos_guest_id(guest), devid);
	vif.index = read_number(&vif, "ifindex");
	return vif;
}

bool vif_is_forwarding(const struct listing *entry, const struct vif *vif)
{
	if (is_routed(entry))
		return read_number(vif, "carrier");
	return read_number(vif, "brport/state") == PORT_FORWARDING;
}

uint64_t vif_frames_from_guest(const struct vif *vif)
{
	return read_number(vif, "statistics/rx_packets");
}

/* On a managed network it leaves by the vif, past the diversion. */
enum probe vif_probe(const struct listing *entry, const struct vif *vif, uint16_t port,
		     int timeout_ms)
{
	cleanup_close int fd = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
	const struct sockaddr_in guest = { AF_INET, htons(port), entry->address, { 0 } };
	const struct linger abortive = { .l_onoff = 1 };
	struct pollfd connected = { fd, POLLOUT, 0 };
	struct ifreq link = { 0 };
	socklen_t size = sizeof(int);
	int ttl = 1, failure = 0;

	snprintf(link.ifr_name, sizeof(link.ifr_name), "%s", entry->tap->bridge ?: vif->name);
	if (fd < 0 || (!is_routed(entry) && ioctl(fd, SIOCGIFADDR, &link)) ||
	    setsockopt(fd, SOL_SOCKET, SO_BINDTODEVICE, link.ifr_name, IF_NAMESIZE) ||
	    setsockopt(fd, SOL_SOCKET, SO_LINGER, &abortive, sizeof(abortive)) ||
	    setsockopt(fd, IPPROTO_IP, IP_TTL, &ttl, sizeof(ttl)) ||
	    (connect(fd, (const struct sockaddr *)&guest, sizeof(guest)) && errno != EINPROGRESS))
		return PROBE_IMPOSSIBLE;
	if (poll(&connected, 1, timeout_ms) <= 0 ||
	    getsockopt(fd, SOL_SOCKET, SO_ERROR, &failure, &size))
		return PROBE_SILENT;
	if (failure == ECONNREFUSED)
		return PROBE_CLOSED;
	return failure && failure != ECONNRESET ? PROBE_SILENT : PROBE_OPEN;
}
