// SPDX-License-Identifier: BSD-2-Clause
/* The back end of Xen's 9pfs device: following the front end's state, and ending with the guest. */
#include <poll.h>
#include <sys/stat.h>
#include <xen/io/xenbus.h>

#include "log.h"
#include "rings.h"
#include "internal.h"
#include "transport.h"

#define RETRY_MS 1000

struct backend {
	struct noxs_ioc_device device;
	int record, watch;
	struct xenstore_link link;
	enum xenbus_state state, shown;
	bool is_behind; /* xenstored has not answered, or has gone */
	bool has_complained;
	struct rings rings;
};

/* ENOENT stands for any answer but a number, as the guest may also hide or spoil its keys. */
static int read_number(struct backend *backend, struct xenstore_path folder, const char *key,
		       uint32_t *number)
{
	char text[12], *end;

	if (!xenstore_read(&backend->link, xenstore_path("%s/%s", folder.text, key).text, text,
			   sizeof(text))) {
		errno = errno == E2BIG ? ENOENT : errno;
		return -1;
	}
	*number = strtoul(text, &end, 10);
	errno = ENOENT;
	return *text && !*end ? 0 : -1;
}

static int read_front(struct backend *backend, const char *key, uint32_t *number)
{
	return read_number(backend, xenstore_front_path(backend->device), key, number);
}

static void put_state(struct xenstore_writer *writer, const void *context)
{
	const struct backend *backend = context;

	/* A write would bring back a folder that a destroy has removed. */
	writer->folder = xenstore_back_path(backend->device);
	xenstore_require(writer);
	if (backend->state == XenbusStateInitWait) {
		xenstore_put(writer, "versions", "1");
		xenstore_put(writer, "max-rings", "%d", RINGS_MAX);
		xenstore_put(writer, "max-ring-page-order", "%d", RING_ORDER_MAX);
	}
	xenstore_put(writer, "state", "%d", backend->state);
}

static int show_state(struct backend *backend)
{
	if (backend->shown != backend->state &&
	    xenstore_transact(&backend->link, put_state, backend))
		return -1;
	backend->shown = backend->state;
	return 0;
}

static void disconnect(struct backend *backend, enum xenbus_state state)
{
	rings_unmap(&backend->rings);
	backend->state = state;
}

/* Only once, or a guest could fill the log. */
static void give_up(struct backend *backend)
{
	if (!backend->has_complained)
		log_line(LOG_WARNING, "domain %u: the rings of 9pfs device %u are broken",
			 backend->device.domid, backend->device.id);
	backend->has_complained = true;
	disconnect(backend, XenbusStateClosing);
}

static int map_rings(struct backend *backend)
{
	uint32_t count, grant, port;

	if (read_front(backend, "num-rings", &count) || !count || count > RINGS_MAX)
		return -1;
	for (uint32_t i = 0; i < count; i++)
		if (read_front(backend, formatted("ring-ref%u", i), &grant) ||
		    read_front(backend, formatted("event-channel-%u", i), &port) ||
		    rings_map(&backend->rings, grant, port))
			return -1;
	return 0;
}

static void follow(struct backend *backend, uint32_t front)
{
	if (front == XenbusStateInitialising) {
		disconnect(backend, XenbusStateInitWait);
	} else if (front != XenbusStateInitialised && front != XenbusStateConnected) {
		disconnect(backend,
			   front == XenbusStateClosing ? XenbusStateClosing : XenbusStateClosed);
	} else if (backend->state == XenbusStateInitWait) {
		backend->state = XenbusStateConnected;
		if (map_rings(backend))
			give_up(backend);
	}
}

/* A guest outlasts xenstored, and its rings go on working. Then only its record tells of its end.
 */
static bool has_record(const struct backend *backend)
{
	struct stat status;

	return fstat(backend->record, &status) || status.st_nlink;
}

/* False once the device has gone. xenstored itself removes the front end of a destroyed domain. */
static bool catch_up(struct backend *backend)
{
	uint32_t online, front;

	backend->is_behind = true;
	if (backend->watch < 0)
		return has_record(backend);
	if (read_number(backend, xenstore_back_path(backend->device), "online", &online) ||
	    read_front(backend, "state", &front))
		return errno != ENOENT && has_record(backend);
	follow(backend, online ? front : XenbusStateClosed);
	backend->is_behind = show_state(backend);
	return online;
}

struct backend *backend_open(struct share *share, struct noxs_ioc_device device, int record,
			     struct chaos_error *error)
{
	const struct xenstore_path watched[] = {
		xenstore_back_key(device, "online"),
		xenstore_path("%s/state", xenstore_front_path(device).text),
		{ XENSTORE_ENDINGS_WATCH },
	};
	struct backend *backend = allocate(sizeof(*backend), error);

	if (!backend)
		return NULL;
	backend->device = device;
	backend->record = record;
	backend->link = XENSTORE_LINK(XENSTORE_LIMIT_MS);
	backend->state = XenbusStateInitWait;
	backend->rings.domid = device.domid;
	backend->rings.session.share = share;
	backend->rings.grants = xengnttab_open(NULL, 0);
	backend->rings.events = backend->rings.grants ? xenevtchn_open(NULL, 0) : NULL;
	backend->watch = backend->rings.events ? xenstore_watch(watched, COUNT_OF(watched)) : -1;
	if (!backend->rings.events)
		error_errno(error, "cannot open the device of the module %s",
			    backend->rings.grants ? "xen-evtchn" : "xen-gntdev");
	else if (backend->watch < 0 || show_state(backend))
		error_errno(error, "cannot use XenStore");
	else
		return backend;
	free(backend);
	return NULL;
}

/* The channel is unmasked before the rings are looked at, so that no event is lost. */
static void take_event(xenevtchn_handle *events)
{
	xenevtchn_port_or_error_t port = xenevtchn_pending(events);

	if (port >= 0)
		xenevtchn_unmask(events, port);
}

static void take_changes(struct backend *backend, short events)
{
	if (events & ~POLLIN)
		close_fd(&backend->watch);
	else
		xenstore_await(backend->watch, 0);
}

void backend_serve(struct backend *backend)
{
	for (int more = 0;;) {
		struct pollfd sources[] = { { xenevtchn_fd(backend->rings.events),
					      .events = POLLIN },
					    { backend->watch, .events = POLLIN } };
		int patience_ms = backend->is_behind ? RETRY_MS : -1;

		poll(sources, COUNT_OF(sources), more ? 0 : patience_ms);
		if (sources[0].revents)
			take_event(backend->rings.events);
		if (sources[1].revents)
			take_changes(backend, sources[1].revents);
		if ((sources[1].revents || backend->is_behind) && !catch_up(backend))
			return;
		more = rings_serve(&backend->rings);
		if (more < 0) {
			give_up(backend);
			backend->is_behind = true;
		}
	}
}
