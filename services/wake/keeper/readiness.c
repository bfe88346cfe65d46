// SPDX-License-Identifier: BSD-2-Clause
/* Waiting until a guest would take the frames that are held for it. */
#include <sys/param.h>

#include "keeper.h"

/* From when its address answers, until a port that stays closed is taken to be closed. */
#define LISTEN_MS 10000
#define STEP_MS 200
#define PORT_DISCARD 9

/* Looking this often adds about a sixteenth to the wait. */
static int pause_ms(int64_t began)
{
	return MIN(1 + (monotonic_ms() - began) / 16, STEP_MS);
}

static bool is_late(const struct service *service, int64_t began)
{
	return monotonic_ms() - began >= service->keeper->options->boot_s * 1000L;
}

static bool may_wait(struct service *service, int64_t began)
{
	guard(&service->keeper->lock);
	return !service->keeper->is_stopping && !is_late(service, began);
}

/* A guest that knows nothing of chaos counts as ready before it has an address or a server. */
static void await_server(struct service *service, const struct chaos_guest *guest,
			 const struct vif *vif, int64_t began)
{
	int64_t answered = 0;

	while (may_wait(service, began) && (!answered || monotonic_ms() < answered + LISTEN_MS)) {
		enum probe probe = PROBE_CLOSED;
		bool is_called;
		uint16_t port;

		WITH_LOCK(service->keeper,
			  (port = service->held_port, is_called = service->held_count));
		if (port || !answered)
			probe = vif_probe(service->entry, vif, port ?: PORT_DISCARD,
					  10 + pause_ms(began));
		if (probe == PROBE_IMPOSSIBLE || (probe == PROBE_OPEN && port) ||
		    (probe != PROBE_SILENT && is_called && !port))
			return;
		if (probe != PROBE_SILENT && !answered)
			answered = monotonic_ms();
		if (!chaos_guest_wait_ended(guest, port ? pause_ms(began) : 5, NULL))
			return;
	}
}

bool readiness_await(struct service *service, const struct chaos_guest *guest,
		     const struct vif *vif, bool is_booting)
{
	struct chaos_error error = { CHAOS_ERROR_TIMEOUT, "" };
	int64_t began = monotonic_ms();
	bool is_ready = false;

	while (!is_ready && error.code == CHAOS_ERROR_TIMEOUT && may_wait(service, began))
		is_ready = !chaos_guest_wait_ready(guest, STEP_MS, &error);
	if (!is_ready && error.code != CHAOS_ERROR_TIMEOUT) {
		report("%s", error.message);
		return false;
	}
	if (!service->entry->tap)
		return true;
	/* netback turns off the vif of a guest that was paused for long, until it hears from it. */
	while (!vif_is_forwarding(service->entry, vif) && may_wait(service, began))
		if (!chaos_guest_wait_ended(guest, pause_ms(began), NULL))
			return !report("%s: the guest ended before its vif was up",
				       service->entry->name);
	if (is_booting && chaos_guest_store(guest) == CHAOS_STORE_XENSTORE)
		await_server(service, guest, vif, began);
	if (is_late(service, began))
		log_line(LOG_WARNING, "%s: not ready after %u s: it gets its traffic anyway",
			 service->entry->name, service->keeper->options->boot_s);
	return true;
}
