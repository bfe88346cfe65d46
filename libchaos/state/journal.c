// SPDX-License-Identifier: BSD-2-Clause
#include "state/journal.h"

#include <fcntl.h>
#include <string.h>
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
