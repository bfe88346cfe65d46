// SPDX-License-Identifier: BSD-2-Clause
/* Opening, reading and writing what a fid stands for. */
#include <dirent.h>
#include <limits.h>

#include "operations.h"

#define ENTRIES_SIZE (32 * 1024)

_Static_assert(O_EXCL == 0200 && O_TRUNC == 01000 && O_APPEND == 02000 && O_DSYNC == 010000,
	       "9P2000.L has the flags of Linux on x86");

/* Linux may write its cached pages through any fid that can also read, so those cannot append. */
int host_flags(uint32_t flags)
{
	int access = (flags & O_ACCMODE) == O_ACCMODE ? O_RDONLY : (int)(flags & O_ACCMODE);

	return access | (int)(flags & (O_SYNC | O_TRUNC | (access == O_WRONLY ? O_APPEND : 0)));
}

int put_opened(struct exchange *exchange)
{
	exchange->fid->is_open = true;
	if (put_qid(exchange, exchange->fid->fd, ""))
		return -1;
	wire_put(&exchange->out, 4, 0); /* no limit on a read or a write but the message's size */
	return 0;
}

/* A FIFO or a socket is only a name here. The guest's kernel has the thing itself. */
int open_fid(struct exchange *exchange, uint32_t flags)
{
	struct fid *fid = exchange->fid;
	int wanted = host_flags(flags), fd;

	if (fid->is_open || fid->xattr)
		return refuse(EBADF);
	if (!S_ISREG(fid->type) && !S_ISDIR(fid->type))
		return refuse(S_ISLNK(fid->type) ? ELOOP : EACCES);
	if (wanted & (O_ACCMODE | O_TRUNC) && !exchange->session->share->writable)
		return refuse(EROFS);
	fd = open_again(fid->fd, wanted);
	if (fd < 0)
		return -1;
	close(fid->fd);
	fid->fd = fd;
	return put_opened(exchange);
}

int do_lopen(struct exchange *exchange)
{
	return open_fid(exchange, wire_take(&exchange->in, 4));
}

/* The part of the reply that data may fill, after their count. */
static struct wire take_room(struct exchange *exchange)
{
	size_t asked = wire_take(&exchange->in, 4);

	return (struct wire){ exchange->out.at + 4, .left = MIN(asked, exchange->out.left - 4) };
}

static int put_filled(struct exchange *exchange, ssize_t count)
{
	if (count < 0)
		return -1;
	wire_put(&exchange->out, 4, count);
	wire_skip(&exchange->out, count);
	return 0;
}

/* Here and below, the kernel refuses a descriptor that still has O_PATH. */
int do_read(struct exchange *exchange)
{
	const struct fid *fid = exchange->fid;
	uint64_t offset = wire_take(&exchange->in, 8);
	struct wire room = take_room(exchange);

	return put_filled(exchange, fid->xattr ?
					    xattr_read(fid->xattr, room.at, room.left, offset) :
					    pread(fid->fd, room.at, room.left, (off_t)offset));
}

int do_write(struct exchange *exchange)
{
	const struct fid *fid = exchange->fid;
	uint64_t offset = wire_take(&exchange->in, 8);
	size_t count = wire_take(&exchange->in, 4);
	ssize_t done = fid->xattr ? xattr_write(fid->xattr, exchange->in.at, count, offset) :
				    pwrite(fid->fd, exchange->in.at, count, (off_t)offset);

	if (done < 0)
		return -1;
	wire_put(&exchange->out, 4, done);
	return 0;
}

static bool put_entry(const struct exchange *exchange, struct wire *room,
		      const struct dirent64 *entry)
{
	const struct stat status = { .st_dev = exchange->fid->device,
				     .st_ino = entry->d_ino,
				     .st_mode = DTTOIF(entry->d_type) };
	const struct wire_qid qid = qid_of(exchange->session->share, &status);
	struct wire rest = *room;

	wire_put_bytes(&rest, &qid, sizeof(qid));
	wire_put(&rest, 8, entry->d_off);
	wire_put(&rest, 1, entry->d_type);
	wire_put_text(&rest, entry->d_name);
	if (!rest.has_overrun)
		*room = rest;
	return !rest.has_overrun;
}

int do_readdir(struct exchange *exchange)
{
	_Alignas(struct dirent64) char entries[ENTRIES_SIZE];
	off_t offset = (off_t)wire_take(&exchange->in, 8);
	struct wire room = take_room(exchange);
	const uint8_t *start = room.at;
	const struct dirent64 *entry;
	ssize_t size;

	if (!S_ISDIR(exchange->fid->type))
		return refuse(ENOTDIR);
	if (lseek(exchange->fid->fd, offset, SEEK_SET) < 0)
		return -1;
	size = getdents64(exchange->fid->fd, entries, MIN(sizeof(entries), room.left));
	if (size < 0)
		return -1;
	for (ssize_t at = 0; at < size; at += entry->d_reclen) {
		entry = (const struct dirent64 *)(entries + at);
		if (!put_entry(exchange, &room, entry))
			break;
	}
	/* No entries would mean the directory's end. */
	return size && room.at == start ? refuse(EINVAL) : put_filled(exchange, room.at - start);
}

int do_readlink(struct exchange *exchange)
{
	char target[PATH_MAX + 1];
	ssize_t length = readlinkat(exchange->fid->fd, "", target, PATH_MAX);

	if (length < 0)
		return -1;
	target[length] = '\0';
	wire_put_text(&exchange->out, target);
	return 0;
}

/* Older clients leave out the field that asks for the data alone. */
int do_fsync(struct exchange *exchange)
{
	return wire_take(&exchange->in, 4) ? fdatasync(exchange->fid->fd) :
					     fsync(exchange->fid->fd);
}
