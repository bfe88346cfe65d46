// SPDX-License-Identifier: BSD-2-Clause
/*
 * Locks on ranges of bytes. The guest's kernel decides among its own processes, so towards the host
 * and other guests a session holds the union of their locks, on one descriptor for each file.
 */
#include "operations.h"

enum {
	TYPE_READ,
	TYPE_WRITE,
	TYPE_UNLOCK
};

enum {
	STATUS_DONE,
	STATUS_BLOCKED
};

struct range {
	uint64_t start, end; /* which is not part of it */
};

#define END ((uint64_t)INT64_MAX + 1)

struct locked_file {
	int fd;
	bool is_writable;
	unsigned int users;
	dev_t device;
	ino_t inode;
};

struct lock {
	struct lock *next;
	struct locked_file *file;
	const struct fid *fid;
	uint32_t process;
	struct range range;
};

static int take_range(struct wire *in, struct range *range)
{
	uint64_t start = wire_take(in, 8), length = wire_take(in, 8);

	if (start >= END || length > END - start)
		return refuse(EINVAL);
	*range = (struct range){ start, length ? start + length : END };
	return 0;
}

static struct flock flock_of(short type, struct range range)
{
	return (struct flock){ .l_type = type,
			       .l_whence = SEEK_SET,
			       .l_start = (off_t)range.start,
			       .l_len = range.end == END ? 0 : (off_t)(range.end - range.start) };
}

static int set_on_host(const struct locked_file *file, short type, struct range range)
{
	struct flock lock = flock_of(type, range);

	return fcntl(file->fd, F_OFD_SETLK, &lock);
}

/* flock() needs no right to write, so where the server has none either, a shared lock must do. */
static struct locked_file *open_file(const struct share *share, const struct fid *fid)
{
	struct locked_file *file = calloc(1, sizeof(*file));
	int fd = file && share->writable ? open_again(fid->fd, O_RDWR) : -1;

	if (!file)
		return NULL;
	*file = (struct locked_file){ fd, fd >= 0, 1, fid->device, fid->inode };
	if (fd < 0)
		file->fd = open_again(fid->fd, O_RDONLY);
	if (file->fd < 0)
		free(take_pointer(file));
	return file;
}

static struct locked_file *hold_file(const struct session *session, const struct fid *fid)
{
	if (!fid->is_open) {
		errno = EBADF;
		return NULL;
	}
	for (const struct lock *lock = session->locks; lock; lock = lock->next) {
		if (lock->file->device == fid->device && lock->file->inode == fid->inode) {
			lock->file->users++;
			return lock->file;
		}
	}
	return open_file(session->share, fid);
}

static void release_file(struct locked_file *file)
{
	if (--file->users)
		return;
	close(file->fd);
	free(file);
}

DEFINE_CLEANUP(release_file_at, struct locked_file, release_file)

static int add(struct session *session, struct lock model)
{
	struct lock *lock = malloc(sizeof(*lock));

	if (!lock)
		return -1;
	*lock = model;
	lock->next = session->locks;
	session->locks = lock;
	lock->file->users++;
	session->share->locks++;
	return 0;
}

static void drop(struct session *session, struct lock **link)
{
	struct lock *lock = *link;

	*link = lock->next;
	release_file(lock->file);
	free(lock);
	session->share->locks--;
}

/* Take a range out of one process's locks. They do not overlap, so at most one is split. */
static int cut(struct session *session, const struct lock *gone)
{
	for (struct lock **link = &session->locks, *lock; (lock = *link);) {
		struct lock tail = *lock;

		tail.range.start = gone->range.end;
		if (lock->file != gone->file || lock->process != gone->process ||
		    lock->range.end <= gone->range.start || lock->range.start >= gone->range.end) {
			link = &lock->next;
		} else if (lock->range.start < gone->range.start) {
			if (tail.range.start < tail.range.end &&
			    (session->share->locks >= LOCKS_MAX || add(session, tail)))
				return refuse(ENOLCK);
			lock->range.end = gone->range.start;
			link = &lock->next;
		} else if (tail.range.start < tail.range.end) {
			lock->range = tail.range;
		} else {
			drop(session, link);
		}
	}
	return 0;
}

/* Unlock those parts of a range that no process holds any more. */
static void unlock_gaps(const struct session *session, const struct locked_file *file,
			struct range range)
{
	while (range.start < range.end) {
		struct range held = { range.end, range.end };

		for (const struct lock *lock = session->locks; lock; lock = lock->next)
			if (lock->file == file && lock->range.end > range.start &&
			    lock->range.start < held.start)
				held = lock->range;
		if (held.start > range.start)
			set_on_host(file, F_UNLCK, (struct range){ range.start, held.start });
		range.start = held.end;
	}
}

/* Returns a status, or -1. It never waits: the guest asks again. */
static int change(struct session *session, const struct lock *lock, uint8_t type)
{
	bool is_exclusive = type == TYPE_WRITE && lock->file->is_writable;
	int result;

	if (type != TYPE_UNLOCK) {
		if (session->share->locks + 2 > LOCKS_MAX)
			return refuse(ENOLCK);
		if (set_on_host(lock->file, is_exclusive ? F_WRLCK : F_RDLCK, lock->range))
			return errno == EAGAIN || errno == EACCES ? STATUS_BLOCKED : -1;
	}
	result = cut(session, lock) ?: (type == TYPE_UNLOCK ? 0 : add(session, *lock));
	unlock_gaps(session, lock->file, lock->range);
	return result ? refuse(ENOLCK) : STATUS_DONE;
}

int do_lock(struct exchange *exchange)
{
	cleanup(release_file_at) struct locked_file *file =
		hold_file(exchange->session, exchange->fid);
	struct lock lock = { .file = file, .fid = exchange->fid };
	uint8_t type = wire_take(&exchange->in, 1);
	int status;

	wire_take(&exchange->in, 4); /* whether it would wait */
	if (!file || take_range(&exchange->in, &lock.range))
		return -1;
	lock.process = wire_take(&exchange->in, 4);
	status = type > TYPE_UNLOCK ? refuse(EINVAL) : change(exchange->session, &lock, type);
	wire_put(&exchange->out, 1, status);
	return status < 0 ? -1 : 0;
}

/* Linux does not say which type it asks about. Who holds a lock on the host is not told. */
int do_getlock(struct exchange *exchange)
{
	cleanup(release_file_at) struct locked_file *file =
		hold_file(exchange->session, exchange->fid);
	uint8_t type = wire_take(&exchange->in, 1);
	struct range range;
	struct flock lock;

	if (!file || take_range(&exchange->in, &range))
		return -1; /* NOLINT(*.Malloc): the analyser does not see the clean-up. */
	lock = flock_of(type == TYPE_READ ? F_RDLCK : F_WRLCK, range);
	if (fcntl(file->fd, F_OFD_GETLK, &lock))
		return -1;
	type = lock.l_type == F_RDLCK ? TYPE_READ : TYPE_WRITE;
	wire_put(&exchange->out, 1, lock.l_type == F_UNLCK ? TYPE_UNLOCK : type);
	wire_put(&exchange->out, 8, lock.l_start);
	wire_put(&exchange->out, 8, lock.l_len);
	wire_put(&exchange->out, 4, 0);
	wire_put_text(&exchange->out, "");
	return 0;
}

void locks_release(struct session *session, const struct fid *fid)
{
	for (struct lock **link = &session->locks, *lock; (lock = *link);) {
		struct range range = lock->range;

		if (lock->fid != fid) {
			link = &lock->next;
			continue;
		}
		lock->range = (struct range){ 0, 0 };
		unlock_gaps(session, lock->file, range);
		drop(session, link);
	}
}
