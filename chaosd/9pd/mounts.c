// SPDX-License-Identifier: BSD-2-Clause
/*
 * A share is a copy of the directory's mounts that is attached nowhere. The kernel gives such a
 * tree a mount namespace of its own, with nothing above it, and removes it with the process.
 */
#include <fcntl.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

#include "internal.h"
#include "internal.h"
#include "confine.h"

#define HARMLESS (MOUNT_ATTR_NOSUID | MOUNT_ATTR_NODEV | MOUNT_ATTR_NOEXEC)

static int restrict_tree(int tree, bool writable)
{
	struct mount_attr wanted = { .attr_set = HARMLESS | (writable ? 0 : MOUNT_ATTR_RDONLY),
				     .propagation = MS_PRIVATE };

	return mount_setattr(tree, "", AT_EMPTY_PATH | AT_RECURSIVE, &wanted, sizeof(wanted));
}

static int copy_tree(int directory, const char *path)
{
	return open_tree(directory, path,
			 OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_EMPTY_PATH | AT_RECURSIVE);
}

/* The kernel copies no mount of another namespace, but the same file may be in ours too. */
static int copy_pinned(int pin, const struct stat *pinned, const char *path,
		       struct chaos_error *error)
{
	cleanup_close int tree = copy_tree(pin, "");
	struct stat found;

	if (tree >= 0)
		return take_fd(&tree);
	if (errno != EINVAL)
		return error_errno(error, "cannot copy its mount");
	tree = copy_tree(AT_FDCWD, path);
	if (tree < 0 || fstat(tree, &found) || found.st_dev != pinned->st_dev ||
	    found.st_ino != pinned->st_ino)
		return error_unsupported(error,
					 "its mount is unbindable, or chaos-9pd does not see it");
	return take_fd(&tree);
}

/* A read-only directory in which an empty file holds the place of the real one. */
static int make_frame(void)
{
	cleanup_close int context = fsopen("tmpfs", FSOPEN_CLOEXEC), frame = -1;

	if (context < 0 || fsconfig(context, FSCONFIG_SET_STRING, "mode", "755", 0) ||
	    fsconfig(context, FSCONFIG_CMD_CREATE, NULL, NULL, 0))
		return -1;
	frame = fsmount(context, FSMOUNT_CLOEXEC, 0);
	if (frame < 0 || mknodat(frame, SHARE_FILE_NAME, S_IFREG, 0) || restrict_tree(frame, false))
		return -1;
	return take_fd(&frame);
}

/* As the top of a tree of its own, this directory leads to nothing else in /proc. */
static int enter(int root)
{
	int descriptors = copy_tree(AT_FDCWD, "/proc/self/fd");

	return descriptors < 0 || fchdir(root) || chroot(".") || fchdir(descriptors) ? -1 : 0;
}

int share_enter(struct share *share, int pin, const char *path, struct chaos_error *error)
{
	struct stat status;
	int tree;

	if (fstat(pin, &status) || !(S_ISDIR(status.st_mode) || S_ISREG(status.st_mode)))
		return error_invalid(error, "it is neither a directory nor a plain file");
	tree = copy_pinned(pin, &status, path, error);
	if (tree < 0)
		return -1;
	share->device = status.st_dev;
	share->file = S_ISDIR(status.st_mode) ? -1 : tree;
	share->root = S_ISDIR(status.st_mode) ? tree : make_frame();
	if (share->root < 0 || restrict_tree(tree, share->writable))
		return error_errno(error, "cannot make its mount");
	return enter(share->root) ? error_errno(error, "cannot confine its server to it") : 0;
}
