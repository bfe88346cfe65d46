// SPDX-License-Identifier: BSD-2-Clause
/* A file's identity, owner, mode, size and times. */
#include <sys/vfs.h>

#include "operations.h"

#define QID_DIRECTORY 0x80
#define QID_LINK 0x02
#define GOT_BASIC 0x7ff
#define V9FS_MAGIC 0x01021997

/* The guest sees one file system, so inodes of those that are mounted below get other numbers. */
struct wire_qid qid_of(const struct share *share, const struct stat *status)
{
	const uint64_t golden = 0x9e3779b97f4a7c15;
	uint64_t salt = (status->st_dev ^ share->device) * golden >> 40 << 40;
	uint8_t type = S_ISLNK(status->st_mode) ? QID_LINK : 0;

	return (struct wire_qid){
		.type = S_ISDIR(status->st_mode) ? QID_DIRECTORY : type,
		.version = status->st_mtim.tv_sec ^ status->st_mtim.tv_nsec ^
			   (uint64_t)status->st_size << 8,
		.path = status->st_ino ^ salt,
	};
}

static void put_qid_of(struct exchange *exchange, const struct stat *status)
{
	const struct wire_qid qid = qid_of(exchange->session->share, status);

	wire_put_bytes(&exchange->out, &qid, sizeof(qid));
}

int put_qid(struct exchange *exchange, int fd, const char *name)
{
	struct stat status;

	if (fstatat(fd, name, &status, AT_EMPTY_PATH | AT_SYMLINK_NOFOLLOW))
		return -1;
	put_qid_of(exchange, &status);
	return 0;
}

static void put_time(struct wire *out, struct timespec time)
{
	wire_put(out, 8, time.tv_sec);
	wire_put(out, 8, time.tv_nsec);
}

int do_getattr(struct exchange *exchange)
{
	static const uint64_t birth_and_versions[4];
	struct wire *out = &exchange->out;
	struct stat status;

	if (fstat(exchange->fid->fd, &status))
		return -1;
	wire_put(out, 8, GOT_BASIC);
	put_qid_of(exchange, &status);
	wire_put(out, 4, status.st_mode);
	wire_put(out, 4, status.st_uid);
	wire_put(out, 4, status.st_gid);
	wire_put(out, 8, status.st_nlink);
	wire_put(out, 8, status.st_rdev);
	wire_put(out, 8, status.st_size);
	/* Programs size their buffers by it, and each of their writes is a round trip. */
	wire_put(out, 8, MAX(status.st_blksize, 64 * 1024));
	wire_put(out, 8, status.st_blocks);
	put_time(out, status.st_atim);
	put_time(out, status.st_mtim);
	put_time(out, status.st_ctim);
	wire_put_bytes(out, birth_and_versions, sizeof(birth_and_versions));
	return 0;
}

/* A file that has one of the forbidden bits loses it, and one that lacks it cannot get it. */
static int set_mode(struct share *share, const struct fid *fid, mode_t mode)
{
	mode_t forbidden = lending_bits(fid->type);
	struct stat status;

	if (S_ISLNK(fid->type))
		return refuse(EOPNOTSUPP);
	if (fstat(fid->fd, &status) || mode & forbidden & ~status.st_mode)
		return refuse(EPERM);
	/* Only a member of its group can have a directory pass that group on. */
	if (S_ISDIR(fid->type) && act_as(share, fid->uid, status.st_gid))
		return -1;
	return chmod(path_to(fid->fd).text, mode & ALLPERMS & ~forbidden);
}

static int set_size(const struct fid *fid, off_t size)
{
	if (!S_ISREG(fid->type))
		return refuse(S_ISDIR(fid->type) ? EISDIR : EINVAL);
	return truncate(path_to(fid->fd).text, size);
}

static struct timespec take_time(struct wire *in, bool is_wanted, bool is_given)
{
	struct timespec time;

	time.tv_sec = (time_t)wire_take(in, 8);
	time.tv_nsec = (long)wire_take(in, 8);
	if (!is_wanted || !is_given)
		time.tv_nsec = is_wanted ? UTIME_NOW : UTIME_OMIT;
	return time;
}

/*
 * The kernel takes setuid, setgid and capabilities from a file whose owner changes. As the server
 * lacks CAP_FSETID, it also does so at each write and each change of size.
 */
int do_setattr(struct exchange *exchange)
{
	const struct fid *fid = exchange->fid;
	uint32_t valid = wire_take(&exchange->in, 4), mode = wire_take(&exchange->in, 4);
	uid_t uid = wire_take(&exchange->in, 4);
	gid_t gid = wire_take(&exchange->in, 4);
	off_t size = (off_t)wire_take(&exchange->in, 8);
	struct timespec times[2];

	times[0] = take_time(&exchange->in, valid & SET_ATIME, valid & SET_ATIME_GIVEN);
	times[1] = take_time(&exchange->in, valid & SET_MTIME, valid & SET_MTIME_GIVEN);
	/* Another mode or owner would hand it to Dom0's users. */
	if (is_device(fid->type))
		return refuse(EPERM);
	if (valid & SET_MODE && set_mode(exchange->session->share, fid, mode))
		return -1;
	if (valid & (SET_UID | SET_GID) &&
	    fchownat(fid->fd, "", valid & SET_UID ? uid : (uid_t)-1,
		     valid & SET_GID ? gid : (gid_t)-1, AT_EMPTY_PATH | AT_SYMLINK_NOFOLLOW))
		return -1;
	if (valid & SET_SIZE && set_size(fid, size))
		return -1;
	if (!(valid & (SET_ATIME | SET_MTIME)))
		return 0;
	return utimensat(fid->fd, "", times, AT_EMPTY_PATH | AT_SYMLINK_NOFOLLOW);
}

int do_statfs(struct exchange *exchange)
{
	const struct share *share = exchange->session->share;
	struct wire *out = &exchange->out;
	struct statfs status;

	if (fstatfs(share->file < 0 ? exchange->fid->fd : share->file, &status))
		return -1;
	wire_put(out, 4, V9FS_MAGIC);
	wire_put(out, 4, status.f_frsize ?: status.f_bsize);
	wire_put(out, 8, status.f_blocks);
	wire_put(out, 8, status.f_bfree);
	wire_put(out, 8, status.f_bavail);
	wire_put(out, 8, status.f_files);
	wire_put(out, 8, status.f_ffree);
	wire_put(out, 8, 0); /* its id */
	wire_put(out, 4, status.f_namelen);
	return 0;
}
