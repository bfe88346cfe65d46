/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * What the operations share. None of them handles a path. A fid holds its file by a descriptor,
 * and a name is one entry of such a directory, whose link is never followed. So whatever is
 * renamed or replaced meanwhile, an operation acts on the very file that it has checked.
 *
 * A function that returns an int gives 0, or -1 with the errno that the guest is to get.
 */
#ifndef NINEP_OPERATIONS_H
#define NINEP_OPERATIONS_H

#include <fcntl.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "internal.h"
#include "session.h"

struct fid {
	uint32_t number;
	int fd; /* with O_PATH until it is opened */
	bool is_open;
	mode_t type; /* S_IFMT */
	dev_t device;
	ino_t inode;
	uid_t uid; /* of the guest's user who attached */
	struct xattr *xattr; /* which it reads or writes in place of the file, or NULL */
};

/* A request whose fields are all there, with valid names and fids that exist. */
struct exchange {
	struct session *session;
	struct fid *fid; /* its first field, which has been taken */
	struct wire in, out;
};

static inline int refuse(int number)
{
	errno = number;
	return -1;
}

static inline bool is_device(mode_t mode)
{
	return S_ISCHR(mode) || S_ISBLK(mode);
}

/* The bits that would lend a file's owner or group to whoever runs it. */
static inline mode_t lending_bits(mode_t type)
{
	return S_ISDIR(type) ? S_ISUID : S_ISUID | S_ISGID;
}

/* fids.c */
struct fid *fid_find(const struct session *session, uint32_t number);
/* This takes over `fd`, even if it fails. It returns NULL for -1. */
struct fid *fid_add(struct session *session, uint32_t number, int fd, uid_t uid);
/* Have it stand for another file, in the same way. */
int fid_move(struct fid *fid, int fd);
int fid_remove(struct session *session, struct fid *fid);
/* A path that leads to a descriptor's file and no further, even if that is a symbolic link. */
struct short_text path_to(int fd);
int open_again(int fd, int flags);

/* owner.c: whose new files are, and whom a network file system takes the server for */
int act_as(struct share *share, uid_t uid, gid_t gid);

/* names.c */
int do_attach(struct exchange *exchange);
int do_walk(struct exchange *exchange);
int do_lcreate(struct exchange *exchange);
int do_mkdir(struct exchange *exchange);
int do_mknod(struct exchange *exchange);
int do_symlink(struct exchange *exchange);
int do_link(struct exchange *exchange);
int do_renameat(struct exchange *exchange);
int do_unlinkat(struct exchange *exchange);

/* contents.c */
int host_flags(uint32_t flags);
/* Open the exchange's fid, and put the reply. */
int open_fid(struct exchange *exchange, uint32_t flags);
int put_opened(struct exchange *exchange);
int do_lopen(struct exchange *exchange);
int do_read(struct exchange *exchange);
int do_write(struct exchange *exchange);
int do_readdir(struct exchange *exchange);
int do_readlink(struct exchange *exchange);
int do_fsync(struct exchange *exchange);

/* attributes.c */
struct wire_qid qid_of(const struct share *share, const struct stat *status);
/* Of an entry of a directory, or with "" of `fd` itself. */
int put_qid(struct exchange *exchange, int fd, const char *name);
int do_getattr(struct exchange *exchange);
int do_setattr(struct exchange *exchange);
int do_statfs(struct exchange *exchange);

/* xattrs.c */
int do_xattrwalk(struct exchange *exchange);
int do_xattrcreate(struct exchange *exchange);
ssize_t xattr_read(const struct xattr *xattr, void *bytes, size_t count, uint64_t offset);
ssize_t xattr_write(struct xattr *xattr, const void *bytes, size_t count, uint64_t offset);
/* Store what a fid has been given. */
int xattr_commit(const struct fid *fid);
void xattr_release(struct share *share, struct fid *fid);

/* locks.c */
int do_lock(struct exchange *exchange);
int do_getlock(struct exchange *exchange);
void locks_release(struct session *session, const struct fid *fid);

#endif
