// SPDX-License-Identifier: BSD-2-Clause
/*
 * Stands in for both stores and for xendevd. Unlike the noxs module it removes nothing by itself,
 * so whatever the toolstack forgets stays to be found.
 */
#include <errno.h>

#include "store/xenstore/client.h"
#include "store/xenstore/foreign.h"
#include "xen.h"

static struct domain *entry_of(uint32_t domid)
{
	require(domid < DOMAINS_MAX && xen.domains[domid].store);
	return &xen.domains[domid];
}

static int open_entry(struct chaos_host *host UNUSED, struct record_facts *facts,
		      enum config_type type UNUSED)
{
	struct domain *domain = &xen.domains[facts->domid];

	require(domain->exists && !domain->store);
	if (fault())
		return -1;
	domain->store = facts->store;
	return 0;
}

static int introduce(struct chaos_host *host UNUSED, const struct record_facts *facts,
		     uint64_t gfn UNUSED)
{
	struct domain *domain = entry_of(facts->domid);

	require(domain->is_loaded && !domain->is_introduced);
	domain->is_introduced = !fault();
	return domain->is_introduced ? 0 : -1;
}

static int set_name(struct chaos_host *host UNUSED, const struct record_facts *facts)
{
	if (fault())
		return -1;
	memcpy(entry_of(facts->domid)->name, facts->name, sizeof(facts->name));
	return 0;
}

static int start(struct chaos_host *host, const struct record_facts *facts,
		 const struct targets *targets UNUSED)
{
	return set_name(host, facts);
}

static int remove_devices(struct chaos_host *host UNUSED, uint32_t domid)
{
	if (fault())
		return -1;
	memset(xen.domains[domid].backends, 0, sizeof(xen.domains[domid].backends));
	return 0;
}

static int close_entry(struct chaos_host *host, uint32_t domid)
{
	require(!xen.domains[domid].exists);
	if (remove_devices(host, domid))
		return -1;
	xen.domains[domid].store = CHAOS_STORE_FOREIGN;
	return 0;
}

static int request(struct chaos_host *host UNUSED, uint32_t domid, const char *how)
{
	if (fault())
		return -1;
	if (!strcmp(how, "suspend"))
		entry_of(domid)->shutdown_code = SHUTDOWN_suspend;
	return 0;
}

/* It never waits. */
static int await_status(struct chaos_host *host UNUSED, const struct record_facts *facts,
			uint16_t mask UNUSED, int timeout_ms UNUSED)
{
	const struct domain *domain = &xen.domains[facts->domid];
	int status = domain->has_run ? NOXS_STATUS_READY : 0;

	if (!domain->exists)
		status |= NOXS_ENDED_DESTROYED;
	else if (domain->shutdown_code == SHUTDOWN_suspend)
		status |= NOXS_STATUS_SUSPENDED;
	else if (domain->shutdown_code >= 0)
		status |= NOXS_ENDED_SHUTDOWN | domain->shutdown_code;
	return fault() ?: status;
}

static bool may_suspend(struct chaos_host *host UNUSED, const struct record_facts *facts UNUSED)
{
	return !fault();
}

static void resumed(struct chaos_host *host UNUSED, uint32_t domid UNUSED)
{
}

struct backend *backend_of(struct noxs_ioc_device device)
{
	struct backend *backends = entry_of(device.domid)->backends;

	for (int i = 0; i < DEVICES_MAX; i++)
		if (backends[i].exists && backends[i].type == device.type &&
		    backends[i].id == device.id)
			return &backends[i];
	return NULL;
}

static void take_keys(struct backend *backend, const struct device_keys *keys)
{
	const char *identity = noxs_keys_get(&keys->back, "mac") ?:
				       noxs_keys_get(&keys->hidden, "source-identity");

	snprintf(backend->identity, sizeof(backend->identity), "%s", identity ?: "");
}

static int add(struct chaos_host *host UNUSED, struct noxs_ioc_device device,
	       const struct device_keys *keys)
{
	struct backend *backend = entry_of(device.domid)->backends;

	require(!backend_of(device) && !backend[DEVICES_MAX - 1].exists);
	if (fault())
		return -1;
	while (backend->exists)
		backend++;
	*backend = (struct backend){ .exists = true, .type = device.type, .id = device.id };
	take_keys(backend, keys);
	return 0;
}

static int write_keys(struct chaos_host *host UNUSED, struct noxs_ioc_device device,
		      const struct device_keys *keys)
{
	require(backend_of(device));
	if (fault())
		return -1;
	take_keys(backend_of(device), keys);
	return 0;
}

/* Its guests say nothing. */
static int read_keys(struct chaos_host *host UNUSED, struct noxs_ioc_device device UNUSED,
		     struct noxs_keys *back UNUSED, struct noxs_keys *front UNUSED)
{
	errno = ENOENT;
	return -1;
}

static int plug(struct chaos_host *host UNUSED, struct noxs_ioc_device device,
		int timeout_ms UNUSED, struct device_keys *answer)
{
	require(backend_of(device));
	if (fault())
		return -1;
	backend_of(device)->is_plugged = true;
	device_keys_init(answer);
	noxs_keys_set(&answer->hidden, NOXS_HOTPLUG_STATUS, NOXS_HOTPLUG_CONNECTED);
	return 0;
}

#define BOTH                                                                                   \
	.open = open_entry, .start = start, .close = close_entry,                              \
	.remove_devices = remove_devices, .rename = set_name, .request = request,              \
	.wait = await_status, .may_suspend = may_suspend, .may_fork = may_suspend, .add = add, \
	.write = write_keys, .read = read_keys, .plug = plug

const struct store __wrap_noxs_store = { CHAOS_STORE_NOXS, BOTH };
const struct store __wrap_xenstore_store = { CHAOS_STORE_XENSTORE, BOTH, .introduce = introduce,
					     .resumed = resumed };

STAND_IN(xenstore_connect);
int __wrap_xenstore_connect(struct xenstore_link *link UNUSED)
{
	return fault();
}

/* There is no other toolstack. */
STAND_IN(foreign_find);
uint32_t __wrap_foreign_find(struct chaos_host *host UNUSED, const char *name UNUSED)
{
	return 0;
}
