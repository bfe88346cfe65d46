// SPDX-License-Identifier: BSD-2-Clause
/* Reading a guest's log. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/system.h"
#include "console/logfile.h"
#include "console/ring.h"
#include "guest/guest.h"
#include "guest/reap.h"
#include "noxs/device.h"

/* A follower drains the ring itself, so that it works without chaosd. */
#define FOLLOW_PERIOD_MS 100
#define ENDED (NOXS_ENDED_SHUTDOWN | NOXS_ENDED_DESTROYED)

struct chaos_log {
	struct chaos_host *host;
	struct record_facts guest; /* only the name, if the guest is gone */
	bool following;
	int fd; /* the part being read, or -1 */
	int next; /* the part after it, or -1 */
};

static void collect(struct chaos_log *log)
{
	xc_domaininfo_t info;

	if (log->guest.domid && reap_find_domain(log->host, &log->guest, &info) > 0)
		ring_collect(log->host, &log->guest);
}

static int open_part(const struct chaos_log *log, const char *part)
{
	return logfile_open(log->host->logs, log->guest.name, part, O_RDONLY);
}

static bool same_file(int a, int b)
{
	struct stat first, second;

	return a >= 0 && b >= 0 && !fstat(a, &first) && !fstat(b, &second) &&
	       first.st_ino == second.st_ino;
}

/* If the log was rotated, queue the new part. The old one may have grown before that. */
static bool find_next_part(struct chaos_log *log)
{
	log->next = open_part(log, LOGFILE_CURRENT);
	if (same_file(log->fd, log->next))
		close_fd(&log->next);
	return log->next >= 0;
}

static int find_guest(struct chaos_log *log, const char *name_or_id, struct chaos_error *error)
{
	struct chaos_error failure;
	struct chaos_guest *guest = chaos_guest_find(log->host, name_or_id, &failure);
	int result = 0;

	if (guest) {
		log->guest = guest->status.facts;
		result = guest_check_ours(guest, error);
		chaos_guest_free(guest);
		return result;
	}
	/* The guest may be gone and its log still there. */
	if (failure.code == CHAOS_ERROR_NOT_FOUND && !config_check_name(name_or_id, NULL)) {
		memcpy(log->guest.name, name_or_id, strlen(name_or_id) + 1);
		log->following = false;
		if (find_next_part(log))
			return 0;
	}
	return error_set(error, failure.code, "%s", failure.message);
}

struct chaos_log *chaos_log_open(struct chaos_host *host, const char *name_or_id,
				 unsigned int flags, struct chaos_error *error)
{
	struct chaos_log *log;

	if (flags & ~CHAOS_LOG_FOLLOW) {
		error_set(error, CHAOS_ERROR_INVALID, "unknown log flags %#x", flags);
		return NULL;
	}
	log = calloc(1, sizeof(*log));
	if (!log) {
		error_no_memory(error);
		return NULL;
	}
	log->host = host;
	log->following = flags & CHAOS_LOG_FOLLOW;
	log->fd = log->next = -1;
	if (find_guest(log, name_or_id, error)) {
		chaos_log_close(log);
		return NULL;
	}
	collect(log);
	close_fd(&log->next);
	log->fd = open_part(log, LOGFILE_OLD);
	find_next_part(log);
	return log;
}

static void await_more(struct chaos_log *log)
{
	int status = device_wait(log->host->noxs, log->guest.domid, ENDED, FOLLOW_PERIOD_MS);

	if (status < 0 || (status & ENDED))
		log->following = false;
	collect(log);
	find_next_part(log);
}

ssize_t chaos_log_read(struct chaos_log *log, void *buffer, size_t size, struct chaos_error *error)
{
	while (size) {
		ssize_t count = log->fd < 0 ? 0 : TEMP_FAILURE_RETRY(read(log->fd, buffer, size));

		if (count < 0)
			return error_errno(error, "cannot read the log of %s", log->guest.name);
		if (count)
			return count;
		if (log->next >= 0) {
			close_fd(&log->fd);
			log->fd = log->next;
			log->next = -1;
		} else if (log->following) {
			await_more(log);
		} else {
			break;
		}
	}
	return 0;
}

void chaos_log_close(struct chaos_log *log)
{
	if (!log)
		return;
	close_fd(&log->fd);
	close_fd(&log->next);
	free(log);
}
