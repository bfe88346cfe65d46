// SPDX-License-Identifier: BSD-2-Clause
/* A guest's network interfaces: their back ends, and having xendevd plug them in. */
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/sysfs.h"
#include "config/reach.h"
#include "device/address.h"
#include "device/bridged.h"
#include "device/device.h"
#include "device/plug.h"
#include "device/port.h"
#include "device/script.h"

#define INTERFACES "/sys/class/net"
#define MTU_SIZE 8
#define BRIDGE_LIST_SIZE 200

_Static_assert(CONFIG_VIFS_MAX <= 32, "a shell's notes have a bit for each that is isolated");

static struct config_vif *vif_of(const struct device *device)
{
	return &device->all->config->vifs[device->index];
}

static bool interface_has(const char *interface, const char *file)
{
	return sysfs_exists(INTERFACES "/%s/%s", interface, file);
}

static void list_bridge(const char *interface, void *context)
{
	char *list = context;
	size_t used = strlen(list);

	if (used + strlen(interface) + 2 < BRIDGE_LIST_SIZE && interface_has(interface, "bridge"))
		snprintf(list + used, BRIDGE_LIST_SIZE - used, "%s%s", used ? ", " : "", interface);
}

static int check(const struct device *device, struct chaos_error *error)
{
	const struct config_vif *vif = vif_of(device);
	bool is_guests = !device->all->is_for_pool; /* a shell's vif has no name or address yet */
	char bridges[BRIDGE_LIST_SIZE] = "";

	if (is_guests && vif->vifname[0] && interface_has(vif->vifname, ""))
		return error_exists(error, "vifname \"%s\" is taken by another interface",
				    vif->vifname);
	if (vif->network[0])
		return address_check(device, vif, error);
	if (is_guests && vif->script == CONFIG_VIF_ROUTE && !vif->ip)
		return error_invalid(error,
				     "a vif with script=vif-route needs an \"ip\" to route to it");
	if (is_guests && bridged_check_foreign(device->all->host, vif, error))
		return -1;
	if (vif->script == CONFIG_VIF_SITE)
		return script_check(vif->script_name, error);
	/* Only xendevd can ask Open vSwitch. */
	if (vif->script != CONFIG_VIF_BRIDGE || interface_has(vif->bridge, "bridge"))
		return 0;
	folder_visit(AT_FDCWD, INTERFACES, list_bridge, bridges);
	return error_set(error, CHAOS_ERROR_NOT_FOUND, "bridge \"%s\" %s (bridges here: %s)",
			 vif->bridge,
			 interface_has(vif->bridge, "") ? "is not a bridge" : "does not exist",
			 bridges[0] ? bridges : "none");
}

/* Under Xen's prefix there are too few: two of 1,000 guests would clash one time in 17. */
static int choose(const struct device *device, struct chaos_error *error)
{
	struct config_vif *vif = vif_of(device);
	uint8_t bytes[5];

	if (address_choose(device, vif, error))
		return -1;
	if (vif->mac[0])
		return 0;
	if (random_bytes(bytes, sizeof(bytes)))
		return error_errno(error, "cannot make up a MAC address");
	snprintf(vif->mac, sizeof(vif->mac), "02:%02x:%02x:%02x:%02x:%02x", bytes[0], bytes[1],
		 bytes[2], bytes[3], bytes[4]);
	return 0;
}

static struct noxs_ioc_device address_of(uint32_t domid, const struct config_vif *vif)
{
	return (struct noxs_ioc_device){ domid, NOXS_DEVICE_VIF, vif->devid };
}

static bool set_if_given(struct noxs_keys *keys, const char *key, const char *value)
{
	return !value || !*value || noxs_keys_set(keys, key, value);
}

/* Its ports and its allow do not fit among a back end's keys, so xendevd reads the record. */
static bool has_rules(const struct devices *all, const struct config_vif *vif)
{
	return vif->allow[0] || (all->config->port_count && vif == ports_vif(all->config));
}

static int fill_keys(struct device_keys *keys, const struct devices *all,
		     const struct config_vif *vif, uint8_t max_queues)
{
	static const char *const kinds[] = {
		[CONFIG_VIF_BRIDGE] = "bridge",
		[CONFIG_VIF_ROUTE] = "route",
		[CONFIG_VIF_OPENVSWITCH] = "openvswitch",
		[CONFIG_VIF_NONE] = "none",
		[CONFIG_VIF_SITE] = "script",
	};

	device_keys_init(keys);
	if (device_set_number(&keys->back, "handle", vif->devid) &&
	    noxs_keys_set(&keys->back, "mac", vif->mac) &&
	    noxs_keys_set(&keys->hidden, "script", PLUG_NO_SCRIPT) &&
	    noxs_keys_set(&keys->hidden, "network",
			  vif->network[0] ? "managed" : kinds[vif->script]) &&
	    set_if_given(&keys->hidden, "managed", vif->network) &&
	    (!has_rules(all, vif) || noxs_keys_set(&keys->hidden, "record", all->guest->token)) &&
	    noxs_keys_set(&keys->hidden, "bridge", vif->bridge) &&
	    set_if_given(&keys->hidden, "vifname", vif->vifname) &&
	    set_if_given(&keys->hidden, "ip", vif->ip) &&
	    set_if_given(&keys->hidden, "gatewaydev", vif->gatewaydev) &&
	    (!vif->rate ||
	     noxs_keys_set(&keys->hidden, "rate",
			   formatted("%" PRIu64 ",%u", vif->rate_bytes, vif->rate_interval_us))) &&
	    /* netback allows each queue the whole rate. */
	    queues_set_limit(keys, vif->rate ? 1 : max_queues) &&
	    (!vif->isolated || noxs_keys_set(&keys->hidden, "isolated", "1")) &&
	    (!vif->mtu || device_set_number(&keys->hidden, "mtu", vif->mtu)))
		return 0;
	errno = EINVAL;
	return -1;
}

static int add(const struct devices *all, const struct config_vif *vif, bool plug,
	       struct chaos_error *error)
{
	const struct record_facts *guest = all->guest;
	struct chaos_host *host = all->host;
	const struct noxs_ioc_device device = address_of(guest->domid, vif);
	const struct store *store = store_of(guest);
	struct device_keys keys;

	if (fill_keys(&keys, all, vif, guest->max_queues))
		return error_errno(error, "cannot set up vif %u", vif->devid);
	if (plug ? plug_add_and_in(host, store, device, &keys, error) :
		   plug_add(host, store, device, &keys, error))
		return error_prefix(error, "vif %u", vif->devid);
	return 0;
}

/* xendevd is not asked, and so leaves it alone. */
static int add_by_script(const struct devices *all, const struct config_vif *vif,
			 struct chaos_error *error)
{
	const struct record_facts *guest = all->guest;
	struct chaos_host *host = all->host;
	const struct noxs_ioc_device device = address_of(guest->domid, vif);
	struct device_keys keys;

	if (fill_keys(&keys, all, vif, guest->max_queues) ||
	    !script_set_key(&keys.hidden, vif->script_name) ||
	    (vif->mtu && !device_set_number(&keys.back, "mtu", vif->mtu)))
		return error_errno(error, "cannot set up vif %u", vif->devid);
	if (plug_add(host, store_of(guest), device, &keys, error) ||
	    script_set_up_vif(host, guest, device, error))
		return error_prefix(error, "vif %u", vif->devid);
	return 0;
}

/* A shell's back end has only a port on a Linux bridge, or an address on a managed network. */
static int prepare(const struct device *device, struct chaos_error *error)
{
	const struct config_vif *vif = vif_of(device);
	struct config_vif blank = { .devid = device->index, .isolated = vif->isolated };
	int result;

	/* A script needs the guest, and the ids of a shell's vifs have no gap. */
	if (vif->script == CONFIG_VIF_SITE || device->prepared->count != device->index)
		return 0;
	memcpy(blank.bridge, vif->bridge, sizeof(blank.bridge));
	memcpy(blank.network, vif->network, sizeof(blank.network));
	if (address_choose(device, &blank, error))
		return -1;
	device->prepared->count++;
	device->prepared->notes |= (uint32_t)vif->isolated << device->index;
	result = add(device->all, &blank, vif->script == CONFIG_VIF_BRIDGE || vif->network[0],
		     error);
	free(blank.ip);
	return result;
}

/* Asked of the kernel, as the bridge may have been changed or made anew meanwhile. */
static bool fits_bridge(uint32_t domid, uint32_t index, const char *bridge)
{
	char port_mtu[MTU_SIZE], bridge_mtu[MTU_SIZE];

	return read_line(port_mtu, MTU_SIZE, INTERFACES "/%s/brif/vif%u.%u/../mtu", bridge, domid,
			 index) &&
	       read_line(bridge_mtu, MTU_SIZE, INTERFACES "/%s/mtu", bridge) &&
	       !strcmp(port_mtu, bridge_mtu);
}

static bool is_plugged_right(const struct device *shell, const struct config_vif *vif,
			     bool was_isolated)
{
	if (vif->vifname[0] || vif->mtu || !address_is_prepared(shell, vif))
		return false;
	if (vif->network[0])
		return !has_rules(shell->all, vif);
	return vif->script == CONFIG_VIF_BRIDGE && vif->isolated == was_isolated &&
	       fits_bridge(shell->all->guest->domid, vif->devid, vif->bridge);
}

/* Make a blank back end into this vif, before the guest runs. It has the guest's queues. */
static int adapt(const struct device *shell, struct chaos_error *error)
{
	const struct config_vif *vif = vif_of(shell);
	const struct noxs_ioc_device device = address_of(shell->all->guest->domid, vif);
	const struct store *store = store_of(shell->all->guest);
	bool was_isolated = shell->prepared->notes >> shell->index & 1;
	bool fits = is_plugged_right(shell, vif, was_isolated);
	struct chaos_host *host = shell->all->host;
	struct device_keys keys;

	if (fits && vif->network[0] && !vif->rate)
		return 0;

	/* In XenStore the MTU of the first plug's answer would pass for a request. */
	if (fill_keys(&keys, shell->all, vif, 0) ||
	    (!fits && !vif->ip && !noxs_keys_set(&keys.hidden, "ip", "")) ||
	    (!fits && !vif->mtu && !noxs_keys_set(&keys.hidden, "mtu", "")) ||
	    (was_isolated && !vif->isolated && !noxs_keys_set(&keys.hidden, "isolated", "0")))
		return error_errno(error, "cannot set up vif %u", vif->devid);
	if (plug_change(host, store, device, &keys, error) ||
	    (!fits && plug_in(host, store, device, &keys, error)))
		return error_prefix(error, "vif %u", vif->devid);
	return 0;
}

static int attach(const struct device *device, struct chaos_error *error)
{
	if (vif_of(device)->script == CONFIG_VIF_SITE)
		return add_by_script(device->all, vif_of(device), error);
	if (device->prepared && device->index < device->prepared->count)
		return adapt(device, error);
	return add(device->all, vif_of(device), true, error);
}

/*
 * xl's script has done more than xendevd would, such as adding iptables rules and running hooks, so
 * it does the teardown too. xendevd gets the keys by which it puts a vif back on its bridge.
 */
static int adopt(const struct device *device, struct chaos_error *error)
{
	const struct config_vif *vif = vif_of(device);
	const struct noxs_ioc_device address = address_of(device->all->guest->domid, vif);
	struct device_keys keys;

	(void)error;
	script_adopt(device->all->host, address);
	if (vif->script != CONFIG_VIF_SITE && !fill_keys(&keys, device->all, vif, 0) &&
	    script_set_key(&keys.hidden, vif->script_name))
		plug_adopt(device->all->host, address, &keys, false);
	return 0;
}

static int probe(const struct device *device, struct chaos_error *error)
{
	return bridged_probe(device->all, vif_of(device), error) ?:
		       address_probe(device, vif_of(device), error);
}

static int claim(const struct device *device, struct chaos_error *error)
{
	return bridged_claim(device->all, vif_of(device), error) ?:
		       address_claim(device, vif_of(device), error);
}

static int commit(const struct device *device, struct chaos_error *error)
{
	(void)error;
	address_commit(device, vif_of(device));
	return 0;
}

static int keep(const struct device *device, struct chaos_error *error)
{
	(void)error;
	address_keep(vif_of(device));
	return 0;
}

static int release(const struct device *device, struct chaos_error *error)
{
	(void)error;
	bridged_release(device->all, vif_of(device));
	address_release(device->all, vif_of(device));
	return 0;
}

static int detach(const struct device *device, struct chaos_error *error)
{
	const struct chaos_config *config = device->all->config;

	if (vif_of(device) == ports_vif(config))
		ports_withdraw(device->all);
	/* It may have shared an address with one of these. */
	for (uint32_t i = 0; i < config->vif_count; i++)
		if (i != device->index)
			bridged_claim(device->all, &config->vifs[i], error);
	return 0;
}

static int disown(const struct device *device, struct chaos_error *error)
{
	(void)error;
	vif_of(device)->mac[0] = vif_of(device)->vifname[0] = '\0';
	if (vif_of(device)->network[0])
		free(take_pointer(vif_of(device)->ip));
	return 0;
}

static int list_claims(const struct device *device)
{
	const struct config_vif *vif = vif_of(device);
	struct prefix address;

	if (vif->vifname[0] && claim_named(device->all->claimant, "vifname \"%s\"", vif->vifname))
		return -1;
	if (vif->network[0] && prefix_find(&address, AF_INET, vif->ip))
		return claim_named(device->all->claimant, "ip %s", prefix_address(&address).text);
	return bridged_list_claims(device->all, vif);
}

static uint32_t count(const struct chaos_config *config)
{
	return config->vif_count;
}

static uint32_t id(const struct chaos_config *config, uint32_t index)
{
	return config->vifs[index].devid;
}

static bool is_called(const struct chaos_config *config, uint32_t index, const char *which)
{
	return !strcmp(which, formatted("%u", config->vifs[index].devid)) ||
	       !strcasecmp(which, config->vifs[index].mac);
}

static const char *script(const struct chaos_config *config, uint32_t index)
{
	const struct config_vif *vif = &config->vifs[index];

	return vif->script == CONFIG_VIF_SITE ? vif->script_name : NULL;
}

const struct device_class vif_class = {
	.type = NOXS_DEVICE_VIF,
	.count = count,
	.steps = { [DEVICE_CHECK] = check,
		   [DEVICE_PROBE] = probe,
		   [DEVICE_PREPARE] = prepare,
		   [DEVICE_CHOOSE] = choose,
		   [DEVICE_CLAIM] = claim,
		   [DEVICE_ATTACH] = attach,
		   [DEVICE_ADOPT] = adopt,
		   [DEVICE_COMMIT] = commit,
		   [DEVICE_KEEP] = keep,
		   [DEVICE_RELEASE] = release,
		   [DEVICE_DETACH] = detach,
		   [DEVICE_DISOWN] = disown },
	.discard = address_discard,
	.list_claims = list_claims,
	.key = "vif",
	.public_type = CHAOS_DEVICE_VIF,
	.id = id,
	.is_called = is_called,
	.script = script,
};
