// SPDX-License-Identifier: BSD-2-Clause
#include "guest/receive.h"

#include "base/error.h"
#include "device/attached_disks.h"
#include "api/lifecycle.h"
#include "guest/phase.h"
#include "format/link.h"
#include "guest/from_stream.h"

struct arrival {
	const struct reception *reception;
	struct link link;
	struct migrate_offer offer;
	struct chaos_config *config;
	struct creation creation;
	struct revival revival;
	struct chaos_guest guest;
};

static int read_offer(struct arrival *arrival, struct chaos_error *error)
{
	struct stream *stream = &arrival->link.in;
	const struct migrate_offer *offer;

	if (stream_get(stream, error))
		return -1;
	offer = stream->payload;
	if (stream->type != MIGRATE_OFFER || stream->length < sizeof(offer->version))
		return stream_refuse(stream, error);
	if (offer->version != MIGRATE_VERSION)
		return error_set(error, CHAOS_ERROR_UNSUPPORTED,
				 "it speaks version %d of migration, and not %u", MIGRATE_VERSION,
				 offer->version);
	if (stream->length != sizeof(*offer) || (offer->flags & ~MIGRATE_STAYS_PAUSED) ||
	    offer->suspend_ms > MIGRATE_SUSPEND_MAX_MS)
		return stream_refuse(stream, error);
	arrival->offer = *offer;
	if (stream_get(stream, error))
		return -1;
	arrival->config = revive_read_config(&arrival->revival, NULL, error);
	return arrival->config ? 0 : -1;
}

static int prepare(struct arrival *arrival, struct chaos_error *error)
{
	const struct reception *reception = arrival->reception;
	const struct chaos_config *config = arrival->config;
	struct creation *creation = &arrival->creation;

	creation->config = config;
	if (uuid_random(creation->lineage))
		return error_errno(error, "cannot get random bytes");
	if (reception->admit(reception->context, creation, error) ||
	    revive_prepare(&arrival->revival, creation, error))
		return -1;
	arrival->revival.shell->record.facts.is_from_peer = true;
	return 0;
}

/* Until this ends, a failure or a kill leaves nothing here. */
static int take(struct arrival *arrival, struct chaos_error *error)
{
	struct link *link = &arrival->link;

	if (read_offer(arrival, error) || prepare(arrival, error) ||
	    link_say(link, MIGRATE_ACCEPTED, error))
		return -1;
	link->in.answers = &link->out;
	link->in.timeout_ms += arrival->offer.suspend_ms;
	if (revive_load(&arrival->revival, error) ||
	    phase_enter(&arrival->revival.shell->record, CHAOS_PHASE_IN_DOUBT, error) ||
	    link_say(link, MIGRATE_LOADED, error) || link_hear(link, MIGRATE_COMMIT, error))
		return -1;
	return revive_launch(&arrival->revival, &arrival->guest.status, error);
}

/* The source may be gone by now, so a failure keeps the guest. */
static int start(struct arrival *arrival, struct chaos_error *error)
{
	const struct reception *reception = arrival->reception;
	struct link *link = &arrival->link;

	link_set_progress(link, NULL, NULL);
	reception->arrived(reception->context, &arrival->guest.status.facts);
	if (link_say(link, MIGRATE_COMMITTED, error) || link_hear(link, MIGRATE_START, error)) {
		disks_forget(&arrival->creation.files);
		link_explain(link, error);
		return error_prefix(error, "it stays paused, as the hand-over did not finish");
	}
	disks_forget(&arrival->creation.files);
	if (lifecycle_confirm_arrival(&arrival->guest, error) ||
	    (!(arrival->offer.flags & MIGRATE_STAYS_PAUSED) &&
	     chaos_guest_unpause(&arrival->guest, error))) {
		link_refuse(link, error);
		return -1;
	}
	link_say(link, MIGRATE_STARTED, NULL);
	return 0;
}

int receive_guest(const struct reception *reception, struct chaos_error *error)
{
	struct arrival arrival = {
		.reception = reception,
		.creation = { .files = GUEST_FILES_NONE,
			      .is_arrival = true,
			      .flags = CHAOS_CREATE_PAUSED },
		.revival = { .host = reception->host, .stream = &arrival.link.in },
		.guest.host = reception->host,
	};
	int result;

	link_open(&arrival.link, reception->in, reception->out, reception->peer);
	link_set_progress(&arrival.link, reception->is_stopping, reception->context);
	result = take(&arrival, error);
	if (result) {
		if (error->code == CHAOS_ERROR_CANCELLED)
			error_set(error, CHAOS_ERROR_UNAVAILABLE, "chaosd is stopping");
		link_explain(&arrival.link, error);
		/* On a refusal the source lets the guest go on, so this copy goes first. */
		revive_discard(&arrival.revival);
		link_refuse(&arrival.link, error);
	} else {
		result = start(&arrival, error);
	}
	if (result && arrival.config)
		error_prefix(error, "%s", arrival.config->name);
	guest_files_close(&arrival.creation.files);
	config_free(arrival.config);
	link_release(&arrival.link);
	return result;
}
