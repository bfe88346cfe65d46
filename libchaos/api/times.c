// SPDX-License-Identifier: BSD-2-Clause
/* When a domain started, and how it ended. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>

#include "api/guest.h"
#include "base/error.h"
#include "base/system.h"
#include "store/xenstore/client.h"

static int64_t clock_ms(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* libxl notes the time of day, in a key that the guest cannot write. */
static int64_t foreign_uptime_ms(const struct chaos_guest *guest, struct chaos_error *error)
{
	struct xenstore_path path = xenstore_path("/vm/%s/start_time", chaos_guest_uuid(guest));
	int64_t uptime_ms;
	char text[32];

	if (!xenstore_read(guest->host->xenstore, path.text, text, sizeof(text))) {
		error_set(error, CHAOS_ERROR_NOT_FOUND,
			  "its toolstack did not note when it started");
		return guest_blame(guest, true, error);
	}
	uptime_ms = clock_ms(CLOCK_REALTIME) - (int64_t)(uint32_t)strtoul(text, NULL, 10) * 1000;
	return MAX(uptime_ms, 0);
}

int64_t chaos_guest_uptime_ms(const struct chaos_guest *guest, struct chaos_error *error)
{
	const struct record_facts *facts = &guest->status.facts;

	if (chaos_guest_store(guest) != CHAOS_STORE_FOREIGN)
		return facts->started_ms ? monotonic_ms() - facts->started_ms : 0;
	return facts->domid ? foreign_uptime_ms(guest, error) : clock_ms(CLOCK_BOOTTIME);
}

int chaos_guest_shutdown_code(const struct chaos_guest *guest)
{
	struct domain_info info;

	if (domain_get(guest->host, chaos_guest_id(guest), &info) <= 0 ||
	    strcmp(info.uuid, chaos_guest_uuid(guest)) != 0)
		return -1;
	return info.shutdown_code;
}
