// SPDX-License-Identifier: BSD-2-Clause
/* Extended attributes. Only those of users pass, as the others give privilege or access. */
#include <linux/limits.h>
#include <sys/xattr.h>

#include "operations.h"

#define PREFIX "user."

struct xattr {
	char name[XATTR_NAME_MAX + 1]; /* empty for one that is being read */
	int flags;
	size_t size, filled;
	char bytes[];
};

static bool is_users(const char *name)
{
	return !strncmp(name, PREFIX, strlen(PREFIX));
}

static int give_room(struct share *share, struct fid *fid, uint64_t size)
{
	if (size > XATTR_SIZE_MAX)
		return refuse(E2BIG);
	if (share->xattr_bytes + sizeof(*fid->xattr) + size > XATTR_BYTES_MAX)
		return refuse(ENOMEM);
	fid->xattr = calloc(1, sizeof(*fid->xattr) + size);
	if (!fid->xattr)
		return -1;
	fid->xattr->size = size;
	share->xattr_bytes += sizeof(*fid->xattr) + size;
	return 0;
}

void xattr_release(struct share *share, struct fid *fid)
{
	if (fid->xattr)
		share->xattr_bytes -= sizeof(*fid->xattr) + fid->xattr->size;
	free(take_pointer(fid->xattr));
}

static ssize_t list_names(int fd, char names[XATTR_LIST_MAX])
{
	ssize_t size = listxattr(path_to(fd).text, names, XATTR_LIST_MAX), kept = 0, length;

	for (ssize_t at = 0; at < size; at += length) {
		length = (ssize_t)strnlen(names + at, size - at - 1) + 1;
		if (is_users(names + at)) {
			memmove(names + kept, names + at, length);
			kept += length;
		}
	}
	return size < 0 ? -1 : kept;
}

/* An empty name asks for the list of them. */
int do_xattrwalk(struct exchange *exchange)
{
	uint32_t number = wire_take(&exchange->in, 4);
	const char *name = wire_take_text(&exchange->in);
	char value[MAX(XATTR_SIZE_MAX, XATTR_LIST_MAX)];
	int fd = exchange->fid->fd;
	struct fid *fid;
	ssize_t size;

	if (*name && !is_users(name))
		return refuse(EOPNOTSUPP);
	size = *name ? getxattr(path_to(fd).text, name, value, sizeof(value)) :
		       list_names(fd, value);
	if (size < 0)
		return -1;
	fid = fid_add(exchange->session, number, open_again(fd, O_PATH), exchange->fid->uid);
	if (!fid)
		return -1;
	if (give_room(exchange->session->share, fid, size)) {
		fid_remove(exchange->session, fid);
		return refuse(ENOMEM);
	}
	memcpy(fid->xattr->bytes, value, size);
	wire_put(&exchange->out, 8, size);
	return 0;
}

int do_xattrcreate(struct exchange *exchange)
{
	const char *name = wire_take_text(&exchange->in);
	struct fid *fid = exchange->fid;

	if (fid->is_open || fid->xattr)
		return refuse(EBADF);
	if (!is_users(name))
		return refuse(EOPNOTSUPP);
	if (strlen(name) > XATTR_NAME_MAX)
		return refuse(ERANGE);
	if (give_room(exchange->session->share, fid, wire_take(&exchange->in, 8)))
		return -1;
	memcpy(fid->xattr->name, name, strlen(name));
	fid->xattr->flags = (int)(wire_take(&exchange->in, 4) & (XATTR_CREATE | XATTR_REPLACE));
	return 0;
}

ssize_t xattr_read(const struct xattr *xattr, void *bytes, size_t count, uint64_t offset)
{
	if (offset >= xattr->size)
		return 0;
	count = MIN(count, xattr->size - offset);
	memcpy(bytes, xattr->bytes + offset, count);
	return (ssize_t)count;
}

ssize_t xattr_write(struct xattr *xattr, const void *bytes, size_t count, uint64_t offset)
{
	if (!*xattr->name || offset != xattr->filled || count > xattr->size - offset)
		return refuse(EINVAL);
	memcpy(xattr->bytes + offset, bytes, count);
	xattr->filled += count;
	return (ssize_t)count;
}

/* Linux asks for a removal as a replacement by nothing. */
int xattr_commit(const struct fid *fid)
{
	const struct xattr *xattr = fid->xattr;

	if (!xattr || !*xattr->name)
		return 0;
	if (xattr->filled != xattr->size)
		return refuse(EINVAL);
	if (!xattr->size && xattr->flags == XATTR_REPLACE)
		return removexattr(path_to(fid->fd).text, xattr->name);
	return setxattr(path_to(fid->fd).text, xattr->name, xattr->bytes, xattr->size,
			xattr->flags);
}
