// SPDX-License-Identifier: BSD-2-Clause
/* Following the journal. */
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/host.h"
#include "base/system.h"
#include "state/folders.h"
#include "state/journal.h"

struct chaos_events {
	int journal;
	int changes; /* inotify */
	off_t offset;
	uint64_t birth_ns; /* tells the journal from that of another boot */
	bool has_lost; /* and has yet to say so */
	char cursor[48];
	struct chaos_event event;
};

static struct chaos_events *moved(struct chaos_events *events, off_t offset)
{
	events->offset = offset;
	snprintf(events->cursor, sizeof(events->cursor), "%" PRIx64 "-%" PRIx64,
		 events->has_lost ? 0 : events->birth_ns, (uint64_t)offset / sizeof(events->event));
	return events;
}

struct chaos_events *chaos_events_open(struct chaos_host *host, struct chaos_error *error)
{
	struct chaos_events *events = allocate(sizeof(*events), error);
	struct statx status;

	if (!events)
		return NULL;
	events->journal = openat(host->run, JOURNAL_FILE, O_RDONLY | O_CREAT | O_CLOEXEC, 0600);
	events->changes = events->journal < 0 ? -1 : inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
	if (events->changes < 0 || watch_for_writes(events->changes, events->journal) < 0 ||
	    statx(events->journal, "", AT_EMPTY_PATH, STATX_BTIME | STATX_SIZE, &status)) {
		error_errno(error, "cannot follow %s/%s", RUN_FOLDER, JOURNAL_FILE);
		chaos_events_close(events);
		return NULL;
	}
	events->birth_ns = status.stx_btime.tv_sec * 1000000000ULL + status.stx_btime.tv_nsec;
	return moved(events, status.stx_size);
}

struct chaos_events *chaos_events_resume(struct chaos_host *host, const char *cursor,
					 struct chaos_error *error)
{
	struct chaos_events *events;
	char *dash, *end = NULL;
	uint64_t birth_ns = strtoull(cursor, &dash, 16);
	uint64_t count = dash > cursor && *dash == '-' ? strtoull(dash + 1, &end, 16) : 0;

	if (!end || end == dash + 1 || *end) {
		error_set(error, CHAOS_ERROR_INVALID, "\"%.64s\" is not a cursor of the events",
			  cursor);
		return NULL;
	}
	events = chaos_events_open(host, error);
	if (!events)
		return NULL;
	events->has_lost =
		birth_ns != events->birth_ns || count > events->offset / sizeof(events->event);
	/* A notice that nothing else causes, so that the descriptor is readable for what is there.
	 */
	inotify_rm_watch(events->changes, inotify_add_watch(events->changes, "/", IN_DELETE_SELF));
	return moved(events, events->has_lost ? 0 : count * sizeof(events->event));
}

const char *chaos_events_cursor(const struct chaos_events *events)
{
	return events->cursor;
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
	*event = next;
	if (events->has_lost) {
		*next = (struct chaos_event){ .kind = CHAOS_EVENT_LOST };
		events->has_lost = false;
		moved(events, MAX(lseek(events->journal, 0, SEEK_DATA), 0));
		return 1;
	}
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
	moved(events, events->offset);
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
		[CHAOS_EVENT_OUT_OF_MEMORY] = "out-of-memory",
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

struct chaos_exit chaos_event_exit(const struct chaos_event *event)
{
	return (struct chaos_exit){ event->exit_cause, event->exit_status };
}
