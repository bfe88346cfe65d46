// SPDX-License-Identifier: BSD-2-Clause
/* Finding, making and removing the entries of directories. */
#include <linux/openat2.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <sys/xattr.h>

#include "internal.h"
#include "operations.h"

static int open_entry(int directory, const char *name, int flags, mode_t mode)
{
	const struct open_how how = { flags | O_NOFOLLOW | O_CLOEXEC, mode,
				      RESOLVE_BENEATH | RESOLVE_NO_SYMLINKS };

	return syscall(SYS_openat2, directory, name, &how, sizeof(how));
}

/* The root of a share of one file has no other entry. */
static int pin_entry(const struct share *share, int directory, const char *name)
{
	int fd = open_entry(directory, name, O_PATH, 0);

	if (fd < 0 || share->file < 0 || strcmp(name, SHARE_FILE_NAME) != 0)
		return fd;
	close(fd);
	return open_again(share->file, O_PATH);
}

static mode_t safe_mode(mode_t type, uint32_t mode)
{
	return mode & ALLPERMS & ~lending_bits(type);
}

/* Take the last field of a request that makes a file. */
static int take_group(struct exchange *exchange)
{
	return act_as(exchange->session->share, exchange->fid->uid, wire_take(&exchange->in, 4));
}

int do_attach(struct exchange *exchange)
{
	const struct share *share = exchange->session->share;
	uint32_t number = wire_take(&exchange->in, 4);
	uid_t uid;

	/* A fid that proves who it is, the user's name, and which tree it wants. */
	wire_take(&exchange->in, 4);
	wire_take_text(&exchange->in);
	wire_take_text(&exchange->in);
	uid = wire_take(&exchange->in, 4);
	if (put_qid(exchange, share->root, ""))
		return -1;
	return fid_add(exchange->session, number, open_again(share->root, O_PATH), uid) ? 0 : -1;
}

static bool is_in_use(const struct fid *fid)
{
	return fid->is_open || fid->xattr;
}

/* One that fails past its first name says how far it came, and makes no fid. */
int do_walk(struct exchange *exchange)
{
	uint32_t number = wire_take(&exchange->in, 4);
	uint16_t count = wire_take(&exchange->in, 2), done = 0;
	void *total = wire_skip(&exchange->out, sizeof(done));
	cleanup_close int fd = -1;

	memcpy(total, &done, sizeof(done));
	while (done < count) {
		int next = pin_entry(exchange->session->share, done ? fd : exchange->fid->fd,
				     wire_take_text(&exchange->in));

		close_fd(&fd);
		fd = next;
		if (fd < 0 || put_qid(exchange, fd, ""))
			return done ? 0 : -1;
		done++;
		memcpy(total, &done, sizeof(done));
	}
	if (!count)
		fd = open_again(exchange->fid->fd, O_PATH);
	if (number == exchange->fid->number)
		return is_in_use(exchange->fid) ? refuse(EBADF) :
						  fid_move(exchange->fid, take_fd(&fd));
	return fid_add(exchange->session, number, take_fd(&fd), exchange->fid->uid) ? 0 : -1;
}

/* What is there already may be a device or a FIFO, so it is pinned and looked at first. */
int do_lcreate(struct exchange *exchange)
{
	const char *name = wire_take_text(&exchange->in);
	uint32_t flags = wire_take(&exchange->in, 4), mode = wire_take(&exchange->in, 4);
	struct fid *fid = exchange->fid;
	int fd;

	if (is_in_use(fid))
		return refuse(EBADF);
	if (take_group(exchange))
		return -1;
	fd = open_entry(fid->fd, name, host_flags(flags) | O_CREAT | O_EXCL,
			safe_mode(S_IFREG, mode));
	if (fd >= 0)
		return fid_move(fid, fd) ?: put_opened(exchange);
	if (errno != EEXIST || flags & O_EXCL ||
	    fid_move(fid, pin_entry(exchange->session->share, fid->fd, name)))
		return -1;
	return S_ISDIR(fid->type) ? refuse(EISDIR) : open_fid(exchange, flags);
}

int do_mkdir(struct exchange *exchange)
{
	const char *name = wire_take_text(&exchange->in);
	mode_t mode = safe_mode(S_IFDIR, wire_take(&exchange->in, 4));

	if (take_group(exchange) || mkdirat(exchange->fid->fd, name, mode))
		return -1;
	return put_qid(exchange, exchange->fid->fd, name);
}

int do_mknod(struct exchange *exchange)
{
	const char *name = wire_take_text(&exchange->in);
	uint32_t mode = wire_take(&exchange->in, 4), type = mode & S_IFMT;

	wire_take(&exchange->in, 8); /* a device's numbers */
	if (!S_ISREG(type) && !S_ISFIFO(type) && !S_ISSOCK(type))
		return refuse(EPERM);
	if (take_group(exchange) ||
	    mknodat(exchange->fid->fd, name, type | safe_mode(type, mode), 0))
		return -1;
	return put_qid(exchange, exchange->fid->fd, name);
}

int do_symlink(struct exchange *exchange)
{
	const char *name = wire_take_text(&exchange->in), *target = wire_take_text(&exchange->in);

	if (take_group(exchange) || symlinkat(target, exchange->fid->fd, name))
		return -1;
	return put_qid(exchange, exchange->fid->fd, name);
}

/* A second name would keep such a file alive after the host has removed or replaced it. */
static bool gives_privilege(int fd)
{
	struct stat status;

	return fstat(fd, &status) || is_device(status.st_mode) ||
	       status.st_mode & lending_bits(status.st_mode) ||
	       getxattr(path_to(fd).text, "security.capability", NULL, 0) >= 0;
}

int do_link(struct exchange *exchange)
{
	const struct fid *file = fid_find(exchange->session, wire_take(&exchange->in, 4));

	if (gives_privilege(file->fd))
		return refuse(EPERM);
	return linkat(AT_FDCWD, path_to(file->fd).text, exchange->fid->fd,
		      wire_take_text(&exchange->in), AT_SYMLINK_FOLLOW);
}

int do_renameat(struct exchange *exchange)
{
	const char *name = wire_take_text(&exchange->in);
	const struct fid *directory = fid_find(exchange->session, wire_take(&exchange->in, 4));

	return renameat(exchange->fid->fd, name, directory->fd, wire_take_text(&exchange->in));
}

int do_unlinkat(struct exchange *exchange)
{
	const char *name = wire_take_text(&exchange->in);

	return unlinkat(exchange->fid->fd, name, (int)(wire_take(&exchange->in, 4) & AT_REMOVEDIR));
}
