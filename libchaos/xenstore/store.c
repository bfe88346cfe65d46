// SPDX-License-Identifier: BSD-2-Clause
/* XenStore as a store: a guest's own keys, which are those that guests and xl look for. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <time.h>

#include "base/system.h"
#include "xenstore/xenstore.h"

#define SEED_BYTES 32
#define GENERATION_BYTES 16

static struct xenstore_writer home_writer(struct chaos_host *host, uint32_t domid)
{
	return (struct xenstore_writer){ .host = host,
					 .folder = xenstore_path(XENSTORE_HOME, domid) };
}

/* It leaves the writer in the guest's home. */
static void remove_folders(struct xenstore_writer *writer, uint32_t domid)
{
	writer->folder = xenstore_path(XENSTORE_VM, domid);
	xenstore_clear(writer);
	writer->folder = xenstore_path(XENSTORE_LIBXL, domid);
	xenstore_clear(writer);
	writer->folder = xenstore_path(XENSTORE_HOME, domid);
	xenstore_clear(writer);
}

/* No transaction: the domain is paused, and its record has it removed if this is cut short. */
static int open_domain(struct chaos_host *host, struct record_facts *facts, enum config_type type)
{
	static const char *const guests_own[] = { "control", "data", "error", "attr" };
	struct xenstore_writer writer = home_writer(host, facts->domid);
	uint32_t domid = facts->domid;
	int port = xc_evtchn_alloc_unbound(host->xen, domid, 0);

	if (port < 0)
		return -1;
	facts->store_port = port;
	remove_folders(&writer, domid);

	xenstore_make(&writer, "", domid, XENSTORE_GUEST_READS);
	for (size_t i = 0; i < COUNT_OF(guests_own); i++)
		xenstore_make(&writer, guests_own[i], domid, XENSTORE_GUEST_WRITES);
	xenstore_put(&writer, "domid", "%u", domid);
	xenstore_put(&writer, "vm", XENSTORE_VM, domid);
	xenstore_put(&writer, "control/shutdown", "%s", "");
	xenstore_put(&writer, "control/platform-feature-multiprocessor-suspend", "1");
	xenstore_put(&writer, "control/platform-feature-xs_reset_watches", "1");

	writer.folder = xenstore_path(XENSTORE_VM, domid);
	xenstore_make(&writer, "", domid, XENSTORE_GUEST_READS);
	writer.folder = xenstore_path(XENSTORE_LIBXL, domid);
	xenstore_put(&writer, "type", type == CONFIG_PVH ? "pvh" : "pv");
	return xenstore_finish(&writer);
}

static int introduce(struct chaos_host *host, const struct record_facts *facts, uint64_t gfn)
{
	return xenstore_introduce(host, facts->domid, gfn, facts->store_port);
}

static void put_name(struct xenstore_writer *writer, const struct record_facts *facts)
{
	xenstore_put(writer, "name", "%s", facts->name);
	writer->folder = xenstore_path(XENSTORE_VM, facts->domid);
	xenstore_put(writer, "name", "%s", facts->name);
	xenstore_put(writer, "uuid", "%s", facts->uuid);
}

static int rename_guest(struct chaos_host *host, const struct record_facts *facts)
{
	struct xenstore_writer writer = home_writer(host, facts->domid);

	put_name(&writer, facts);
	return xenstore_finish(&writer);
}

static void put_targets(struct xenstore_writer *writer, const struct targets *targets)
{
	xenstore_put(writer, "memory/static-max", "%" PRIu64, targets->maxmem_kib);
	xenstore_put(writer, "memory/target", "%" PRIu64, targets->memory_kib);
	for (uint32_t vcpu = 0; vcpu < targets->maxvcpus; vcpu++)
		xenstore_put(writer, xenstore_path("cpu/%u/availability", vcpu).text,
			     vcpu < targets->vcpus ? "online" : "offline");
}

static int set_targets(struct chaos_host *host, uint32_t domid, const struct targets *targets)
{
	struct xenstore_writer writer = home_writer(host, domid);

	put_targets(&writer, targets);
	return xenstore_finish(&writer);
}

static void put_random(struct xenstore_writer *writer, const char *key, size_t size)
{
	char text[2 * SEED_BYTES + 1];
	uint8_t bytes[SEED_BYTES];

	if (random_bytes(bytes, size)) {
		writer->failure = errno;
		return;
	}
	for (size_t i = 0; i < size; i++)
		snprintf(text + 2 * i, 3, "%02x", bytes[i]);
	xenstore_put(writer, key, "%s", text);
}

static int start(struct chaos_host *host, const struct record_facts *facts,
		 const struct targets *targets)
{
	struct xenstore_writer writer = home_writer(host, facts->domid);

	put_targets(&writer, targets);
	put_random(&writer, "control/" NOXS_SYSCTL_SEED, SEED_BYTES);
	put_random(&writer, "control/" NOXS_SYSCTL_GENERATION, GENERATION_BYTES);
	put_name(&writer, facts);
	xenstore_put(&writer, "start_time", "%jd.00", (intmax_t)time(NULL));
	return xenstore_finish(&writer);
}

/* The keys of a xenstored that has ended have gone with it. */
static int close_domain(struct chaos_host *host, uint32_t domid)
{
	struct xenstore_writer writer = { .host = host };

	if (xenstore_backend_remove_all(host, domid))
		return errno == ECONNREFUSED ? 0 : -1;
	remove_folders(&writer, domid);
	return xenstore_finish(&writer);
}

static int request(struct chaos_host *host, uint32_t domid, const char *how)
{
	struct xenstore_writer writer = home_writer(host, domid);

	xenstore_put(&writer, "control/shutdown", "%s", how);
	return xenstore_finish(&writer);
}

/* An unmodified guest need not announce it, and Linux does so only when it boots. */
static bool may_suspend(struct chaos_host *host, const struct record_facts *facts)
{
	struct xenstore_path path =
		xenstore_path(XENSTORE_HOME "/control/" NOXS_SYSCTL_CAN_SUSPEND, facts->domid);
	char value[8];

	return !facts->speaks_noxs || facts->was_restored ||
	       xenstore_read(host, path.text, value, sizeof(value));
}

const struct store xenstore_store = {
	.id = CHAOS_STORE_XENSTORE,
	.open = open_domain,
	.introduce = introduce,
	.start = start,
	.remember = xenstore_remember,
	.close = close_domain,
	.remove_devices = xenstore_backend_remove_all,
	.rename = rename_guest,
	.set_targets = set_targets,
	.request = request,
	.wait = xenstore_wait,
	.may_suspend = may_suspend,
	.resumed = xenstore_resume,
	.add = xenstore_device_add,
	.write = xenstore_device_write,
	.plug = xenstore_backend_plug,
	.add_plugged = xenstore_backend_add_plugged,
	.read = xenstore_device_read,
	.ask_to_close = xenstore_device_ask_to_close,
	.remove = xenstore_backend_remove,
	.path = xenstore_device_path,
};
