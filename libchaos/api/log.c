// SPDX-License-Identifier: BSD-2-Clause
/* Reading a guest's log. */
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "api/guest.h"
#include "base/cleanup.h"
#include "base/error.h"
#include "base/host.h"
#include "base/system.h"
#include "state/folders.h"
#include "state/logfile.h"
#include "xen/ring.h"

/* A follower drains the ring itself, so that it works without chaosd. */
#define FOLLOW_PERIOD_MS 50
/* While a daemon does that, one who polls looks only for the end. */
#define END_PERIOD_MS 500
#define RECENT_BYTES 4096

struct chaos_log {
	struct chaos_host *host;
	struct record_facts guest; /* only the name, if the guest is gone */
	bool following;
	bool is_previous;
	bool has_told_of_loss; /* since the last output */
	int fd; /* the part being read, or -1 */
	int next; /* the part after it, or -1 */
	int changes; /* inotify, or -1 */
	int timer, poller; /* for CHAOS_LOG_POLL, or -1 */
	char note[LOGFILE_NOTE_SIZE]; /* what is left to read of one */
	size_t note_size;
};

/* Returns whether more can come. Whoever destroys a guest has first collected its output. */
static bool collect(struct chaos_log *log)
{
	struct record record;
	struct domain_info info;

	if (!log->guest.domid)
		return false;
	/* It may have been renamed, or be about to suspend. */
	if (!record_open(&record, log->host->run, FOLDER_DOMAINS, log->guest.token, RECORD_PEEK)) {
		log->guest = record.facts;
		record_close(&record);
	}
	if (domain_find(log->host, &log->guest, &info) <= 0)
		return false;
	ring_collect(log->host, &log->guest);
	return !info.is_dying && !domain_has_ended(&log->guest, &info);
}

static int open_part(const struct chaos_log *log, enum logfile_part part)
{
	return logfile_open(log->host, log->guest.name, log->is_previous, part, O_RDONLY);
}

static bool same_file(int a, int b)
{
	struct stat first, second;

	return a >= 0 && b >= 0 && !fstat(a, &first) && !fstat(b, &second) &&
	       first.st_ino == second.st_ino;
}

/* If the log was rotated, queue the part after this one, which may have grown before that. */
static bool find_next_part(struct chaos_log *log)
{
	int current = open_part(log, LOGFILE_CURRENT), old = open_part(log, LOGFILE_OLD);

	if (same_file(log->fd, current)) {
		close_fd(&current);
		close_fd(&old);
	}
	if (same_file(log->fd, old))
		close_fd(&old);
	if (old >= 0)
		close_fd(&current);
	log->next = old >= 0 ? old : current;
	return log->next >= 0;
}

static void move_on(struct chaos_log *log)
{
	close_fd(&log->fd);
	log->fd = log->next;
	log->next = -1;
	/* A part's watch goes when the part does. */
	if (log->changes >= 0)
		watch_for_writes(log->changes, log->fd);
}

/* Go to the first line that starts within the last RECENT_BYTES. */
static void skip_to_recent(struct chaos_log *log)
{
	off_t size = lseek(log->fd, 0, SEEK_END), later = 0;
	char text[RECENT_BYTES], *end;
	off_t start;

	if (find_next_part(log)) {
		later = lseek(log->next, 0, SEEK_END);
		lseek(log->next, 0, SEEK_SET);
	}
	if (later >= RECENT_BYTES) {
		move_on(log);
		size = later;
		later = 0;
	}
	start = size + later > RECENT_BYTES ? size + later - RECENT_BYTES : 0;
	size = start ? read_fully(log->fd, text, sizeof(text), start) : 0;
	end = size > 0 ? memchr(text, '\n', size) : NULL;
	if (log->fd >= 0)
		lseek(log->fd, end ? start + (end + 1 - text) : start, SEEK_SET);
}

/* A loss that the log itself does not show yet, as the disk is still full. */
static bool find_loss(struct chaos_log *log)
{
	if (log->has_told_of_loss)
		return false;
	log->note_size = logfile_loss_note(log->host, log->guest.name, log->is_previous, log->note);
	log->has_told_of_loss = log->note_size;
	return log->note_size;
}

static size_t read_note(struct chaos_log *log, void *buffer, size_t size)
{
	size_t count = size < log->note_size ? size : log->note_size;

	memcpy(buffer, log->note, count);
	log->note_size -= count;
	memmove(log->note, log->note + count, log->note_size);
	return count;
}

static int find_guest(struct chaos_log *log, const char *name_or_id, struct chaos_error *error)
{
	struct chaos_error failure;
	cleanup_free struct chaos_guest *guest = chaos_guest_find(log->host, name_or_id, &failure);

	if (guest) {
		log->guest = guest->status.facts;
		ring_begin_log(log->host, &log->guest);
		return guest_check_ours(guest, error);
	}
	/* The guest may be gone and its log still there. */
	if (failure.code == CHAOS_ERROR_NOT_FOUND && !config_check_name(name_or_id, NULL)) {
		memcpy(log->guest.name, name_or_id, strlen(name_or_id) + 1);
		log->following = false;
		if (log->is_previous || find_next_part(log) || find_loss(log))
			return 0;
	}
	return error_set(error, failure.code, "%s", failure.message);
}

static int find_previous(struct chaos_log *log, struct chaos_error *error)
{
	if (find_next_part(log) || find_loss(log))
		return 0;
	return error_set(error, CHAOS_ERROR_NOT_FOUND,
			 "no earlier guest named \"%s\" has left a log", log->guest.name);
}

/* The timer's first tick is at once, for what the log holds already. */
static int open_poller(struct chaos_log *log, struct chaos_error *error)
{
	long period_ms = chaos_host_drains_consoles(log->host) ? END_PERIOD_MS : FOLLOW_PERIOD_MS;
	const struct itimerspec ticks = { { 0, period_ms * 1000000 }, { 0, 1 } };
	struct epoll_event readable = { .events = EPOLLIN };

	log->timer = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
	log->poller = epoll_create1(EPOLL_CLOEXEC);
	if (log->timer < 0 || log->poller < 0 || timerfd_settime(log->timer, 0, &ticks, NULL) ||
	    epoll_ctl(log->poller, EPOLL_CTL_ADD, log->timer, &readable) ||
	    (log->changes >= 0 && epoll_ctl(log->poller, EPOLL_CTL_ADD, log->changes, &readable)))
		return error_errno(error, "cannot follow the log of %s", log->guest.name);
	return 0;
}

struct chaos_log *chaos_log_open(struct chaos_host *host, const char *name_or_id,
				 unsigned int flags, struct chaos_error *error)
{
	struct chaos_log *log;

	if (flags & ~(CHAOS_LOG_FOLLOW | CHAOS_LOG_RECENT | CHAOS_LOG_PREVIOUS | CHAOS_LOG_POLL)) {
		error_set(error, CHAOS_ERROR_INVALID, "unknown log flags %#x", flags);
		return NULL;
	}
	log = allocate(sizeof(*log), error);
	if (!log)
		return NULL;
	log->host = host;
	log->is_previous = flags & CHAOS_LOG_PREVIOUS;
	log->following = (flags & (CHAOS_LOG_FOLLOW | CHAOS_LOG_POLL)) && !log->is_previous;
	log->fd = log->next = log->changes = log->timer = log->poller = -1;
	if (find_guest(log, name_or_id, error) || (log->is_previous && find_previous(log, error))) {
		chaos_log_close(log);
		return NULL;
	}
	log->following &= collect(log);
	if (log->following)
		log->changes = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
	if (log->next >= 0 || find_next_part(log))
		move_on(log);
	if (log->fd >= 0 && (flags & CHAOS_LOG_RECENT))
		skip_to_recent(log);
	if ((flags & CHAOS_LOG_POLL) && open_poller(log, error))
		chaos_log_close(take_pointer(log));
	return log;
}

int chaos_log_fd(const struct chaos_log *log)
{
	return log->poller;
}

/* In place of a wait. Returns whether the log may have changed. */
static bool take_news(struct chaos_log *log)
{
	char notices[4096];
	uint64_t ticks;

	if (read(log->timer, &ticks, sizeof(ticks)) <= 0)
		return read(log->changes, notices, sizeof(notices)) > 0;
	log->following = collect(log);
	return true;
}

static void await_more(struct chaos_log *log)
{
	struct pollfd source = { .fd = log->changes, .events = POLLIN };

	/* While chaosd keeps writing, there is no need to map the ring here too. */
	if (poll(&source, 1, FOLLOW_PERIOD_MS) > 0)
		discard_input(log->changes);
	else
		log->following = collect(log);
}

ssize_t chaos_log_read(struct chaos_log *log, void *buffer, size_t size, struct chaos_error *error)
{
	while (size) {
		ssize_t count;

		if (log->note_size)
			return (ssize_t)read_note(log, buffer, size);
		count = log->fd < 0 ? 0 : TEMP_FAILURE_RETRY(read(log->fd, buffer, size));
		if (count < 0)
			return error_errno(error, "cannot read the log of %s", log->guest.name);
		if (count) {
			log->has_told_of_loss = false;
			return count;
		}
		if (log->next >= 0)
			move_on(log);
		else if (find_next_part(log) || find_loss(log))
			continue;
		else if (!log->following)
			break;
		else if (log->poller < 0)
			await_more(log);
		else if (!take_news(log))
			return error_set(error, CHAOS_ERROR_TIMEOUT, "%s has written no more yet",
					 log->guest.name);
	}
	return 0;
}

void chaos_log_close(struct chaos_log *log)
{
	if (!log)
		return;
	close_fd(&log->fd);
	close_fd(&log->next);
	close_fd(&log->changes);
	close_fd(&log->timer);
	close_fd(&log->poller);
	free(log);
}
