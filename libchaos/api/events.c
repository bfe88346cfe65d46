// SPDX-License-Identifier: BSD-2-Clause
/* Following the journal. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "base/error.h"
#include "base/system.h"
#include "state/journal.h"
#include "base/host.h"

struct chaos_events {
	int journal;
	int changes; /* inotify */
	off_t offset;
	struct chaos_event event;
};

struct chaos_events *chaos_events_open(struct chaos_host *host, struct chaos_error *error)
{
	struct chaos_events *events = calloc(1, sizeof(*events));

	if (!events) {
		error_no_memory(error);
		return NULL;
	}
	events->journal = openat(host->run, JOURNAL_FILE, O_RDONLY | O_CREAT | O_CLOEXEC, 0600);
	events->changes = events->journal < 0 ? -1 : inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
	if (events->changes < 0 || watch_for_writes(events->changes, events->journal) < 0) {
		error_errno(error, "cannot follow %s/%s", RUN_FOLDER, JOURNAL_FILE);
		chaos_events_close(events);
		return NULL;
	}
	events->offset = lseek(events->journal, 0, SEEK_END);
	return events;
}

void chaos_events_close(struct chaos_events *events)
{
	if (!events)
		return;
	close_fd(&events->changes);
	close_fd(&events->journal);
	free(events);
}

int chaos_events_fd(const struct chaos_events *events)
{
	return events->changes;
}

int chaos_events_next(struct chaos_events *events, const struct chaos_event **event,
		      struct chaos_error *error)
{
	struct chaos_event *next = &events->event;
	ssize_t size;

	/* First, so that an entry which comes after the read below makes it readable again. */
	discard_input(events->changes);
	size = read_fully(events->journal, next, sizeof(*next), events->offset);
	if (size < 0)
		return error_errno(error, "cannot read %s/%s", RUN_FOLDER, JOURNAL_FILE);
	if (size < (ssize_t)sizeof(*next))
		return 0;
	events->offset += size;
	if (next->kind == CHAOS_EVENT_LOST) {
		off_t kept = lseek(events->journal, events->offset, SEEK_DATA);

		if (kept > events->offset)
			events->offset = kept;
	}
	next->uuid[sizeof(next->uuid) - 1] = next->name[sizeof(next->name) - 1] = '\0';
	*event = next;
	return 1;
}

enum chaos_event_kind chaos_event_kind(const struct chaos_event *event)
{
	return event->kind;
}

const char *chaos_event_word(const struct chaos_event *event)
{
	static const char *const words[] = {
		[CHAOS_EVENT_LOST] = "lost",
		[CHAOS_EVENT_CREATED] = "created",
		[CHAOS_EVENT_READY] = "ready",
		[CHAOS_EVENT_PAUSED] = "paused",
		[CHAOS_EVENT_UNPAUSED] = "unpaused",
		[CHAOS_EVENT_RENAMED] = "renamed",
		[CHAOS_EVENT_POWERED_OFF] = "powered-off",
		[CHAOS_EVENT_REBOOTED] = "rebooted",
		[CHAOS_EVENT_CRASHED] = "crashed",
		[CHAOS_EVENT_WATCHDOG] = "watchdog",
		[CHAOS_EVENT_RESTARTED] = "restarted",
		[CHAOS_EVENT_DESTROYED] = "destroyed",
		[CHAOS_EVENT_SAVED] = "saved",
		[CHAOS_EVENT_RESTORED] = "restored",
		[CHAOS_EVENT_MIGRATED] = "migrated",
	};

	/* A process of a later release may have written it. */
	return event->kind < COUNT_OF(words) ? words[event->kind] : "unknown";
}

uint64_t chaos_event_time_ns(const struct chaos_event *event)
{
	return event->time_ns;
}

const char *chaos_event_guest_name(const struct chaos_event *event)
{
	return event->name[0] ? event->name : NULL;
}

const char *chaos_event_guest_uuid(const struct chaos_event *event)
{
	return event->uuid[0] ? event->uuid : NULL;
}

uint32_t chaos_event_guest_id(const struct chaos_event *event)
{
	return event->domid;
}
