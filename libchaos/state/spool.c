// SPDX-License-Identifier: BSD-2-Clause
#include "state/spool.h"

#include <fcntl.h>
#include <sys/param.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/cleanup.h"
#include "format/link.h"

/* A peer could send without end. Beside its pages, a stream has their numbers and some state. */
#define STREAM_MIB(maxmem_mib) \
	((MIGRATE_PV_ROUNDS_MAX + 1ULL) * ((maxmem_mib) + (maxmem_mib) / 64) + 4)

static struct short_text path_of(const char *token)
{
	return short_text(SPOOL_FOLDER "/%s", token);
}

void spool_begin(struct spool *spool, const struct record_facts *guest, uint32_t maxmem_mib)
{
	cleanup_close int folder = folders_open_state(SPOOL_FOLDER, NULL);
	struct statvfs room;

	*spool = (struct spool){ .fd = -1, .guest = guest };
	if (folder < 0 || fstatvfs(folder, &room))
		return;
	/* The other half is for the save. */
	spool->limit = MIN(STREAM_MIB(maxmem_mib) * MIB, room.f_bavail * room.f_frsize / 2);
	spool->fd = openat(folder, guest->token, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
}

void spool_add(void *context, const struct stream *stream)
{
	struct spool *spool = context;

	if (spool->fd < 0 || stream->type != SAVE_LIBXC)
		return;
	if (spool->size + stream->length > spool->limit ||
	    write_fully_at(spool->fd, stream->payload, stream->length, spool->size)) {
		close_fd(&spool->fd);
		spool_remove(spool->guest);
	}
	spool->size += stream->length;
}

/* NFS reports a failed write only now. */
void spool_end(struct spool *spool)
{
	if (spool->fd >= 0 && close(take_fd(&spool->fd)))
		spool_remove(spool->guest);
}

int spool_open(const struct record_facts *guest)
{
	return open(path_of(guest->token).text, O_RDONLY | O_CLOEXEC);
}

void spool_remove(const struct record_facts *guest)
{
	if (guest->is_from_peer)
		unlink(path_of(guest->token).text);
}

static void remove_if_orphaned(const char *token, void *run)
{
	if (faccessat(*(int *)run, formatted(FOLDER_DOMAINS "/%s", token), F_OK, 0) &&
	    errno == ENOENT)
		unlink(path_of(token).text);
}

void spool_sweep(int run)
{
	folder_visit(AT_FDCWD, SPOOL_FOLDER, remove_if_orphaned, &run);
}
