// SPDX-License-Identifier: BSD-2-Clause
#include "state/journal.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define KEPT_BYTES (JOURNAL_KEPT * (off_t)sizeof(struct chaos_event))
#define TRIM_EVERY_BYTES (KEPT_BYTES / 16)

void journal_add(int run, enum chaos_event_kind kind, const struct record_facts *guest)
{
	struct chaos_event event = { .kind = kind, .domid = guest->domid };
	int saved = errno;
	cleanup_close int fd =
		openat(run, JOURNAL_FILE, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);

	event.time_ns = realtime_ns();
	event.exit_cause = guest->exit_cause;
	event.exit_status = guest->exit_status;
	memcpy(event.uuid, guest->uuid, sizeof(event.uuid));
	memcpy(event.name, guest->name, sizeof(event.name));
	if (fd >= 0 && write(fd, &event, sizeof(event)) == sizeof(event)) {
		off_t end = lseek(fd, 0, SEEK_CUR);

		if (end > KEPT_BYTES && end % TRIM_EVERY_BYTES == 0)
			fallocate(fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0,
				  end - KEPT_BYTES);
	}
	errno = saved;
}

bool journal_grew_within(int run, int ms)
{
	struct stat status;

	return !fstatat(run, JOURNAL_FILE, &status, 0) &&
	       llabs((int64_t)(realtime_ns() / 1000000) -
		     (status.st_mtim.tv_sec * 1000 + status.st_mtim.tv_nsec / 1000000)) <= ms;
}

struct chaos_exit journal_find_exit(int run, const struct record_facts *guest)
{
	cleanup_close int fd = openat(run, JOURNAL_FILE, O_RDONLY | O_CLOEXEC);
	off_t offset = fd < 0 ? 0 : lseek(fd, 0, SEEK_END);
	struct chaos_event event;

	while ((offset -= sizeof(event)) >= 0 &&
	       read_fully(fd, &event, sizeof(event), offset) == sizeof(event) &&
	       event.kind != CHAOS_EVENT_LOST)
		if (event.exit_cause && event.domid == guest->domid &&
		    !memcmp(event.uuid, guest->uuid, sizeof(event.uuid)))
			return (struct chaos_exit){ event.exit_cause, event.exit_status };
	return (struct chaos_exit){ CHAOS_EXIT_NONE, 0 };
}
