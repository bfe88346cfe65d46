// SPDX-License-Identifier: BSD-2-Clause
#include "guest/receive.h"

#include "base/error.h"
#include "device/attached_disks.h"
#include "format/link.h"
#include "guest/from_saved.h"
#include "guest/pause.h"
#include "guest/phase.h"
#include "state/spool.h"

struct arrival {
	const struct reception *reception;
	struct link link;
	struct migrate_offer offer;
	struct save_guest guest;
	struct spool spool;
	struct start start;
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
	arrival->start.config = saved_config(stream, &arrival->guest, NULL, error);
	return arrival->start.config ? 0 : -1;
}

static int check(struct start *start, struct chaos_error *error)
{
	return saved_check(start, &((struct arrival *)start->state)->guest, error);
}

static int await_commit(struct start *start, struct chaos_error *error)
{
	struct arrival *arrival = start->state;
	struct link *link = &arrival->link;

	spool_end(&arrival->spool);
	if (phase_enter(&start->shell->record, CHAOS_PHASE_IN_DOUBT, error) ||
	    link_say(link, MIGRATE_LOADED, error))
		return -1;
	return link_hear(link, MIGRATE_COMMIT, error);
}

static int load(struct start *start, struct chaos_error *error)
{
	struct arrival *arrival = start->state;
	struct link *link = &arrival->link;
	int result;

	if (link_say(link, MIGRATE_ACCEPTED, error))
		return -1;
	if (start->config->type == CONFIG_PV)
		spool_begin(&arrival->spool, &start->shell->record.facts,
			    start->config->maxmem_mib);
	link->in.observe = spool_add;
	link->in.observer = &arrival->spool;
	link->in.answers = &link->out;
	link->in.timeout_ms += arrival->offer.suspend_ms;
	result = saved_load(start, &arrival->guest, &link->in, await_commit, error);
	spool_end(&arrival->spool);
	return result;
}

static const struct source peer_source = {
	.name = "peer",
	.resumes = true,
	.is_arriving = true,
	.has_private_disks = true,
	.check = check,
	.load = load,
};

/* Until this ends, a failure or a kill leaves nothing here. */
static int take(struct arrival *arrival, struct chaos_error *error)
{
	const struct reception *reception = arrival->reception;
	struct start *start = &arrival->start;

	if (!read_offer(arrival, error) &&
	    !reception->admit(reception->context, start->config, error) &&
	    !start_open(start, error) && !start_guest(start, error))
		return 0;
	if (error->code == CHAOS_ERROR_CANCELLED)
		error_set(error, CHAOS_ERROR_UNAVAILABLE, "chaosd is stopping");
	link_explain(&arrival->link, error);
	/* On a refusal the source lets the guest go on, so this copy has gone first. */
	link_refuse(&arrival->link, error);
	return -1;
}

/* The source may be gone by now, so a failure keeps the guest. */
static int run(struct arrival *arrival, struct chaos_error *error)
{
	const struct reception *reception = arrival->reception;
	struct link *link = &arrival->link;
	bool is_ours;

	link_set_progress(link, NULL, NULL);
	reception->arrived(reception->context, &arrival->start.guest);
	is_ours =
		!link_say(link, MIGRATE_COMMITTED, error) && !link_hear(link, MIGRATE_START, error);
	disks_forget(&arrival->start.files);
	if (!is_ours) {
		link_explain(link, error);
		return error_prefix(error, "it stays paused, as the hand-over did not finish");
	}
	if (pause_after_arrival(reception->host, &arrival->start.guest,
				arrival->offer.flags & MIGRATE_STAYS_PAUSED, error)) {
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
		.spool.fd = -1,
		.start = { .host = reception->host,
			   .source = &peer_source,
			   .is_from_peer = true,
			   .opener = reception->opener,
			   .disks_most_mib = reception->disks_most_mib,
			   .state = &arrival },
	};
	int result;

	link_open(&arrival.link, reception->in, reception->out, reception->peer);
	link_set_progress(&arrival.link, reception->is_stopping, reception->context);
	result = take(&arrival, error) ?: run(&arrival, error);
	if (result && arrival.start.config)
		error_prefix(error, "%s", arrival.start.config->name);
	start_release(&arrival.start);
	config_free(arrival.start.config);
	link_release(&arrival.link);
	return result;
}
