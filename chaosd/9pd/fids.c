// SPDX-License-Identifier: BSD-2-Clause
/* The files that a session holds, by the numbers that the guest has given them. */
#include <search.h>

#include "operations.h"

static int compare(const void *a, const void *b)
{
	uint32_t first = ((const struct fid *)a)->number, second = ((const struct fid *)b)->number;

	return (first > second) - (first < second);
}

struct fid *fid_find(const struct session *session, uint32_t number)
{
	struct fid **found = tfind(&(struct fid){ .number = number }, &session->fids, compare);

	return found ? *found : NULL;
}

int fid_move(struct fid *fid, int fd)
{
	struct stat status;

	if (fd < 0 || fstat(fd, &status)) {
		close_fd(&fd);
		return -1;
	}
	close_fd(&fid->fd);
	fid->fd = fd;
	fid->type = status.st_mode & S_IFMT;
	fid->device = status.st_dev;
	fid->inode = status.st_ino;
	return 0;
}

static struct fid *insert(struct session *session, const struct fid *model)
{
	struct fid *fid;

	if (session->share->fids == FIDS_MAX || fid_find(session, model->number)) {
		errno = session->share->fids == FIDS_MAX ? ENFILE : EBADF;
		return NULL;
	}
	fid = malloc(sizeof(*fid));
	if (fid)
		*fid = *model;
	if (!fid || !tsearch(fid, &session->fids, compare)) {
		free(fid);
		errno = ENOMEM;
		return NULL;
	}
	session->share->fids++;
	return fid;
}

struct fid *fid_add(struct session *session, uint32_t number, int fd, uid_t uid)
{
	struct fid model = { .number = number, .fd = -1, .uid = uid };
	struct fid *fid = fid_move(&model, fd) ? NULL : insert(session, &model);

	if (!fid)
		close_fd(&model.fd);
	return fid;
}

/* A network file system may report a failed write only now. */
int fid_remove(struct session *session, struct fid *fid)
{
	int fd = fid->fd;

	locks_release(session, fid);
	xattr_release(session->share, fid);
	tdelete(fid, &session->fids, compare);
	session->share->fids--;
	free(fid);
	return close(fd);
}

void session_end(struct session *session)
{
	while (session->fids)
		fid_remove(session, *(struct fid **)session->fids);
	session->size = 0;
}

struct short_text path_to(int fd)
{
	return short_text("%d", fd);
}

int open_again(int fd, int flags)
{
	return open(path_to(fd).text, flags | O_CLOEXEC);
}
