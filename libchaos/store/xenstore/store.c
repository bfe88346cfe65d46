// SPDX-License-Identifier: BSD-2-Clause
/* XenStore as a store: a guest's own keys, which are those that guests and xl look for. */
#include <inttypes.h>

#include "noxs_control.h"
#include "noxs_identity.h"
#include "store/xenstore/xenstore.h"
#include "xen/domain.h"

#define BACKEND_DEVICES "/sys/bus/xen-backend/devices"
#define SEED_BYTES 32
#define GENERATION_BYTES 16

static struct xenstore_writer home_writer(struct chaos_host *host, uint32_t domid)
{
	return (struct xenstore_writer){ .link = host->xenstore,
					 .folder = xenstore_path(XENSTORE_HOME, domid) };
}

/* A write would make the guest's home again, but only open_domain() makes this key. */
bool xenstore_has_forgotten(struct chaos_host *host, uint32_t domid)
{
	char value[8];

	return !xenstore_read(host->xenstore, xenstore_path(XENSTORE_HOME "/domid", domid).text,
			      value, sizeof(value)) &&
	       errno == ENOENT;
}

/* xenstore_finish() for what the guest must see. */
static int tell_guest(struct xenstore_writer *writer, uint32_t domid)
{
	writer->folder = xenstore_path(XENSTORE_HOME "/domid", domid);
	xenstore_require(writer);
	if (xenstore_finish(writer) && errno == ENOENT)
		errno = ERRNO_XENSTORED_FORGOT;
	return writer->failure ? -1 : 0;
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
	int port = domain_open_channel(host, domid);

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
	return xenstore_call(host->xenstore, XS_INTRODUCE,
			     (const char *[]){ xenstore_path("%u", facts->domid).text,
					       xenstore_path("%" PRIu64, gfn).text,
					       xenstore_path("%u", facts->store_port).text, NULL });
}

/* After a suspend that is cancelled. Otherwise xenstored would not report the next shutdown. */
static void resumed(struct chaos_host *host, uint32_t domid)
{
	xenstore_call(host->xenstore, XS_RESUME,
		      (const char *[]){ xenstore_path("%u", domid).text, NULL });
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
	return tell_guest(&writer, domid);
}

static int set_ready_timeout(struct chaos_host *host, uint32_t domid, int timeout_ms)
{
	struct xenstore_writer writer = home_writer(host, domid);

	xenstore_put(&writer, "control/" STORE_READY_TIMEOUT, "%d", timeout_ms);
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
	return tell_guest(&writer, facts->domid);
}

/* Its name is TYPE-DOMID-ID. */
static void unbind_if_of(const char *name, void *domid)
{
	cleanup_close int fd = -1;

	if (!strstr(name, xenstore_path("-%u-", *(uint32_t *)domid).text))
		return;
	fd = open(xenstore_path(BACKEND_DEVICES "/%.64s/driver/unbind", name).text,
		  O_WRONLY | O_CLOEXEC);
	if (fd >= 0)
		write_fully(fd, name, strlen(name));
}

/* The keys of a xenstored that has ended have gone with it. */
static int close_domain(struct chaos_host *host, uint32_t domid)
{
	struct xenstore_writer writer = { .link = host->xenstore };

	/* The kernel would never hear that these are to go, and would hold the guest's disks. */
	if (xenstore_has_forgotten(host, domid))
		folder_visit(AT_FDCWD, BACKEND_DEVICES, unbind_if_of, &domid);
	if (xenstore_backend_remove_all(host, domid))
		return errno == ECONNREFUSED ? 0 : -1;
	remove_folders(&writer, domid);
	return xenstore_finish(&writer);
}

static int request(struct chaos_host *host, uint32_t domid, const char *how)
{
	struct xenstore_writer writer = home_writer(host, domid);

	xenstore_put(&writer, "control/shutdown", "%s", how);
	return tell_guest(&writer, domid);
}

static int sysrq(struct chaos_host *host, uint32_t domid, char key)
{
	struct xenstore_writer writer = home_writer(host, domid);

	xenstore_put(&writer, "control/sysrq", "%c", key);
	return tell_guest(&writer, domid);
}

/* A guest that cannot suspend may crash when asked to. Linux announces it only when it boots. */
static bool may_suspend(struct chaos_host *host, const struct record_facts *facts)
{
	struct xenstore_path path =
		xenstore_path(XENSTORE_HOME "/control/" NOXS_SYSCTL_CAN_SUSPEND, facts->domid);

	return facts->was_restored || xenstore_has_value(host->xenstore, path, "1");
}

static bool may_fork(struct chaos_host *host, const struct record_facts *facts)
{
	struct xenstore_path path =
		xenstore_path(XENSTORE_HOME "/control/" NOXS_SYSCTL_CAN_FORK, facts->domid);

	return xenstore_has_value(host->xenstore, path, "1");
}

const struct store xenstore_store = {
	.id = CHAOS_STORE_XENSTORE,
	.open = open_domain,
	.introduce = introduce,
	.has_forgotten = xenstore_has_forgotten,
	.start = start,
	.remember = xenstore_remember,
	.close = close_domain,
	.remove_devices = xenstore_backend_remove_all,
	.rename = rename_guest,
	.set_targets = set_targets,
	.set_ready_timeout = set_ready_timeout,
	.request = request,
	.sysrq = sysrq,
	.wait = xenstore_wait,
	.may_suspend = may_suspend,
	.may_fork = may_fork,
	.resumed = resumed,
	.add = xenstore_device_add,
	.write = xenstore_device_write,
	.plug = xenstore_backend_plug,
	.add_plugged = xenstore_backend_add_plugged,
	.limit_queues = xenstore_limit_queues,
	.read = xenstore_device_read,
	.ask_to_close = xenstore_device_ask_to_close,
	.remove = xenstore_backend_remove,
	.path = xenstore_device_path,
};
