// SPDX-License-Identifier: BSD-2-Clause
/*
 * The source of a migration. The destination runs the guest only on MIGRATE_START, which is
 * sent only once the guest can never run here again. So it never runs on both.
 */
#include <errno.h>

#include "api/client.h"
#include "api/guest.h"
#include "base/cleanup.h"
#include "base/error.h"
#include "device/attached_disks.h"
#include "format/link.h"
#include "guest/capture.h"
#include "state/journal.h"
#include "state/lease.h"
#include "state/record_config.h"

#define LAST_WORDS_MS 1000
/* The destination may first have to verify all of its image. */
#define BASE_ANSWER_MS 600000

struct departure {
	const char *destination;
	int fd;
	unsigned int flags;
	int timeout_ms;
	chaos_progress *progress;
	void *context;

	struct link link;
	struct capture capture;
};

static int explain(struct departure *departure, struct chaos_error *error)
{
	struct link *link = &departure->link;

	/* A destination that stopped listening may have said why. */
	if (link->out.is_cut) {
		link->in.timeout_ms = LAST_WORDS_MS;
		link_hear(link, MIGRATE_LOADED, error);
	}
	if (link->was_refused)
		return error_prefix(error, "%.80s refused it", departure->destination);
	return link_explain(link, error);
}

static int offer(struct departure *departure, struct chaos_error *error)
{
	const struct migrate_offer offer = {
		.version = MIGRATE_VERSION,
		.flags = departure->flags & CHAOS_MIGRATE_PAUSED ? MIGRATE_STAYS_PAUSED : 0,
		.suspend_ms = departure->timeout_ms,
	};
	struct link *link = &departure->link;

	if (stream_put(&link->out, MIGRATE_OFFER, &offer, sizeof(offer), NULL, 0, error) ||
	    capture_describe(&departure->capture, error))
		return -1;
	if (!link_hear(link, MIGRATE_ACCEPTED, error))
		return 0;
	if (!link->in.has_begun && error->code == CHAOS_ERROR_INVALID)
		error_set(error, CHAOS_ERROR_INVALID,
			  "%.80s does not answer as chaos does (does a login script print there?)",
			  departure->destination);
	return -1;
}

/* Otherwise the guest would wait while the destination works through what the link has buffered. */
static int await_destination(void *context, struct chaos_error *error)
{
	struct link *link = context;

	link->in.done = link->out.done;
	link->in.total = link->out.total;
	return link_say(link, MIGRATE_PING, error) ? -1 : link_hear(link, MIGRATE_PING, error);
}

static int wants_base(void *context, struct chaos_error *error)
{
	struct link *link = context;
	int result;

	link->in.timeout_ms = BASE_ANSWER_MS;
	result = link_hear_sized(link, MIGRATE_BASE, sizeof(uint32_t), error);
	link->in.timeout_ms = MIGRATE_STALL_MS;
	return result ? -1 : !!*(const uint32_t *)link->in.payload;
}

/* After a failure of this part, the guest can safely go on here. */
static int copy(struct departure *departure, struct chaos_error *error)
{
	struct link *link = &departure->link;

	if (offer(departure, error) || capture_memory(&departure->capture, error))
		return -1;
	link->in.done = link->out.done;
	link->in.total = link->out.total;
	/* If the hand-over is cut, the operator may start the guest there with this cache as it is.
	 */
	if (link_hear(link, MIGRATE_LOADED, error) ||
	    disks_flush(&departure->capture.disks, error) || stream_report(&link->out, error))
		return -1;
	link_set_progress(link, NULL, NULL);
	return capture_hold(&departure->capture, error);
}

static int stay(struct departure *departure, struct chaos_error *error)
{
	struct chaos_error failure;

	if (capture_resume(&departure->capture, false, &failure))
		error_prefix(error, "%s, after", failure.message);
	return record_explain(departure->capture.record, error);
}

static int hold(struct departure *departure, struct chaos_error *error)
{
	struct chaos_error cause = *error;

	if (lease_check(departure->capture.record) && errno == ESRCH)
		return error_set(error, CHAOS_ERROR_IN_DOUBT,
				 "the guest was destroyed here during the hand-over. If %.80s has "
				 "it, it is paused there: destroy or unpause it",
				 departure->destination);
	journal_add(departure->capture.host->run, CHAOS_EVENT_PAUSED,
		    &departure->capture.record->facts);
	return error_set(
		error, CHAOS_ERROR_IN_DOUBT,
		"%.400s during the hand-over, so the guest stays paused here. If \"chaos list\" on "
		"%.80s shows it, destroy it here and then unpause it there; if not, unpause it here",
		cause.message, departure->destination);
}

static int start_there(struct departure *departure, struct chaos_error *error)
{
	struct chaos_error cause;

	if (!link_say(&departure->link, MIGRATE_START, &cause) &&
	    !link_hear(&departure->link, MIGRATE_STARTED, &cause))
		return 0;
	explain(departure, &cause);
	return error_set(error, CHAOS_ERROR_IN_DOUBT,
			 "%.600s after the hand-over. The guest is on %.80s, but may be paused: "
			 "unpause it there",
			 cause.message, departure->destination);
}

static int leave_waiting(const struct departure *departure, const struct chaos_error *cause,
			 struct chaos_error *error)
{
	return error_set(error, CHAOS_ERROR_IN_DOUBT,
			 "%.600s. The guest waits, paused, on %.80s: once it is gone from here "
			 "and its disks are whole, unpause it there",
			 cause->message, departure->destination);
}

/*
 * The destination has it now, paused. Freeing its memory here takes long, so that comes last. If
 * it fails, the record stays pending, and the next command finishes the job.
 */
static int leave(struct departure *departure, struct chaos_error *error)
{
	struct capture *capture = &departure->capture;
	struct chaos_error cause;
	int result;

	journal_add(capture->host->run, CHAOS_EVENT_MIGRATED, &capture->record->facts);
	departure->link.in.lease = departure->link.out.lease = NULL;
	if (capture_retire(capture, &cause) || disks_flush(&capture->disks, &cause))
		result = leave_waiting(departure, &cause, error);
	else
		result = start_there(departure, error);
	if (capture->has_begun)
		capture_drop(capture, NULL);
	return result;
}

static int move(struct departure *departure, struct chaos_error *error)
{
	struct link *link = &departure->link;
	bool is_copied = !copy(departure, error);

	if (is_copied && !link_say(link, MIGRATE_COMMIT, error) &&
	    !link_hear(link, MIGRATE_COMMITTED, error))
		return leave(departure, error);
	explain(departure, error);
	return is_copied && !link->was_refused ? hold(departure, error) : stay(departure, error);
}

static int depart(struct departure *departure, struct chaos_error *error)
{
	struct capture *capture = &departure->capture;
	struct stream reporter = { .progress = departure->progress, .context = departure->context };
	struct link *link = &departure->link;
	cleanup_close int tunnel = -1;
	int fd;

	/* Flushing now leaves little to flush while the guest waits. */
	if (capture_begin(capture, CHAOS_PHASE_MIGRATING, error) ||
	    disks_flush(&capture->disks, error))
		return -1;
	lease_attach(&reporter, capture->record);
	if (departure->fd < 0)
		tunnel = client_tunnel(departure->destination, &reporter, error);
	fd = departure->fd < 0 ? tunnel : departure->fd;
	if (fd < 0)
		return -1;
	link_open(link, fd, fd, departure->destination);
	link_set_progress(link, departure->progress, departure->context);
	lease_attach(&link->in, capture->record);
	lease_attach(&link->out, capture->record);
	return move(departure, error);
}

int chaos_guest_migrate_with(const struct chaos_guest *guest, const struct chaos_config *config,
			     const char *destination, int link, unsigned int flags, int timeout_ms,
			     chaos_progress *progress, void *context, struct chaos_error *error)
{
	cleanup_config struct chaos_config *replacement = NULL;
	cleanup_record struct record record = RECORD_CLOSED;
	struct departure departure = {
		.destination = destination,
		.fd = link,
		.flags = flags,
		.timeout_ms = timeout_ms < 0 ? CAPTURE_DEFAULT_TIMEOUT_MS : timeout_ms,
		.progress = progress,
		.context = context,
	};
	struct chaos_error unwanted;
	int result;

	if (flags & ~(CHAOS_MIGRATE_LIVE | CHAOS_MIGRATE_PAUSED | CHAOS_MIGRATE_FORCE))
		return error_set(error, CHAOS_ERROR_INVALID, "unknown migrate flags %#x", flags);
	if (timeout_ms > MIGRATE_SUSPEND_MAX_MS)
		return error_set(error, CHAOS_ERROR_INVALID,
				 "a migration waits at most %d s for a guest to suspend",
				 MIGRATE_SUSPEND_MAX_MS / 1000);
	replacement = config ? guest_new_config(guest, config, error) : NULL;
	if ((config && !replacement) || guest_open(guest, &record, RECORD_WAIT, error))
		return -1;
	departure.capture = (struct capture){ .host = guest->host,
					      .record = &record,
					      .stream = &departure.link.out,
					      .is_live = flags & CHAOS_MIGRATE_LIVE,
					      .is_forced = flags & CHAOS_MIGRATE_FORCE,
					      .replacement = replacement,
					      .timeout_ms = departure.timeout_ms,
					      .await_reader = await_destination,
					      .wants_base = wants_base,
					      .context = &departure.link };
	result = depart(&departure, error ?: &unwanted);
	link_release(&departure.link);
	capture_release(&departure.capture);
	return guest_blame(guest, result, error);
}

int chaos_guest_migrate(const struct chaos_guest *guest, const char *destination, int link,
			unsigned int flags, int timeout_ms, chaos_progress *progress, void *context,
			struct chaos_error *error)
{
	return chaos_guest_migrate_with(guest, NULL, destination, link, flags, timeout_ms, progress,
					context, error);
}

int chaos_migration_receive(int in, int out, struct chaos_error *error)
{
	const struct files ends = { 2, { { FILE_INPUT, 0 }, { FILE_OUTPUT, 0 } }, { in, out } };
	cleanup_call struct call call = { 0 };
	struct chaos_error cause;
	enum client_result result = client_call(&call, REQUEST_RECEIVE, NULL, &ends, &cause);

	if (!call.was_sent) {
		struct link link;

		link_open(&link, in, out, "the sender");
		link_refuse(&link, &cause);
	}
	return result == CLIENT_DONE ? 0 : error_set(error, cause.code, "%s", cause.message);
}
