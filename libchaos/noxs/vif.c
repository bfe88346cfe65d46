// SPDX-License-Identifier: BSD-2-Clause
#include "noxs/vif.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/system.h"
#include "noxs/plug.h"

#define INTERFACES "/sys/class/net"
#define MTU_SIZE 8
#define BRIDGE_LIST_SIZE 200

static bool interface_has(const char *interface, const char *file)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), INTERFACES "/%s/%s", interface, file);
	return !access(path, F_OK);
}

static void list_bridge(const char *interface, void *context)
{
	char *list = context;
	size_t used = strlen(list);

	if (used + strlen(interface) + 2 < BRIDGE_LIST_SIZE && interface_has(interface, "bridge"))
		snprintf(list + used, BRIDGE_LIST_SIZE - used, "%s%s", used ? ", " : "", interface);
}

int vif_check(const struct config_vif *vif, struct chaos_error *error)
{
	char bridges[BRIDGE_LIST_SIZE] = "";

	if (vif->vifname[0] && interface_has(vif->vifname, ""))
		return error_set(error, CHAOS_ERROR_EXISTS,
				 "vifname \"%s\" is taken by another interface", vif->vifname);
	if (interface_has(vif->bridge, "bridge"))
		return 0;
	folder_visit(AT_FDCWD, INTERFACES, list_bridge, bridges);
	return error_set(error, CHAOS_ERROR_NOT_FOUND, "bridge \"%s\" %s (bridges here: %s)",
			 vif->bridge,
			 interface_has(vif->bridge, "") ? "is not a bridge" : "does not exist",
			 bridges[0] ? bridges : "none");
}

/* Under Xen's prefix there are too few: two of 1,000 guests would clash one time in 17. */
int vif_choose_mac(struct config_vif *vif, struct chaos_error *error)
{
	uint8_t bytes[5];

	if (vif->mac[0])
		return 0;
	if (random_bytes(bytes, sizeof(bytes)))
		return error_errno(error, "cannot make up a MAC address");
	snprintf(vif->mac, sizeof(vif->mac), "02:%02x:%02x:%02x:%02x:%02x", bytes[0], bytes[1],
		 bytes[2], bytes[3], bytes[4]);
	return 0;
}

static struct noxs_ioc_device vif_of(uint32_t domid, uint32_t index)
{
	return (struct noxs_ioc_device){ domid, NOXS_DEVICE_VIF, index };
}

static int fill_keys(struct device_keys *keys, uint32_t index, const struct config_vif *vif)
{
	device_keys_init(keys);
	/* netback wants a script's name, though nothing runs it. */
	if (device_set_number(&keys->back, "handle", index) &&
	    noxs_keys_set(&keys->back, "mac", vif->mac) &&
	    noxs_keys_set(&keys->hidden, "script", "") &&
	    noxs_keys_set(&keys->hidden, "bridge", vif->bridge) &&
	    (!vif->vifname[0] || noxs_keys_set(&keys->hidden, "vifname", vif->vifname)) &&
	    (!vif->mtu || device_set_number(&keys->hidden, "mtu", vif->mtu)))
		return 0;
	errno = EINVAL;
	return -1;
}

int vif_create(struct chaos_host *host, uint32_t domid, uint32_t index,
	       const struct config_vif *vif, struct chaos_error *error)
{
	struct device_keys keys;

	if (fill_keys(&keys, index, vif))
		return error_errno(error, "cannot set up vif %u", index);
	if (plug_new(host, vif_of(domid, index), &keys, error))
		return error_prefix(error, "vif %u", index);
	return 0;
}

static bool read_mtu(const char *interface, char mtu[MTU_SIZE])
{
	char path[PATH_MAX];
	ssize_t size;
	int fd;

	snprintf(path, sizeof(path), INTERFACES "/%s/mtu", interface);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	size = fd < 0 ? -1 : read(fd, mtu, MTU_SIZE - 1);
	close_fd(&fd);
	return size > 0;
}

/* Asked of the kernel, as the bridge may have been changed or made anew meanwhile. */
static bool fits_bridge(uint32_t domid, uint32_t index, const char *bridge)
{
	char port[64], port_mtu[MTU_SIZE] = "", bridge_mtu[MTU_SIZE] = "";

	snprintf(port, sizeof(port), "%s/brif/vif%u.%u/..", bridge, domid, index);
	return read_mtu(port, port_mtu) && read_mtu(bridge, bridge_mtu) &&
	       !strcmp(port_mtu, bridge_mtu);
}

int vif_adapt(struct chaos_host *host, uint32_t domid, uint32_t index, const struct config_vif *vif,
	      struct chaos_error *error)
{
	struct device_keys keys;

	if (fill_keys(&keys, index, vif) || device_write(host->noxs, vif_of(domid, index), &keys))
		return error_errno(error, "cannot set up vif %u", index);
	if (!vif->vifname[0] && !vif->mtu && fits_bridge(domid, index, vif->bridge))
		return 0;
	if (plug_existing(host, vif_of(domid, index), error))
		return error_prefix(error, "vif %u", index);
	return 0;
}
