// SPDX-License-Identifier: BSD-2-Clause
/*
 * A copy of a small file or directory of the host's. It is changed in the kubelet's order, so a
 * program sees the old files or the new ones, and inotify tells it what it would tell it there.
 */
#include <sys/stat.h>

#include "pod.h"

#define DRAFT "..data_tmp"

struct sweep {
	int top;
	struct json_object *entries;
};

static int put_link(int top, const char *path, const char *target)
{
	char old[PATH_MAX] = "";

	if (readlinkat(top, path, old, sizeof(old) - 1) > 0 && !strcmp(old, target))
		return 0;
	return symlinkat(target, top, DRAFT) ?: renameat(top, DRAFT, top, path);
}

/* It keeps its inode, as it may be mounted. */
static int put_file(int top, const char *path, struct json_object *entry)
{
	const char *bytes = text_at(entry, "bytes");
	size_t size = size_at(entry, "bytes"), old_size = 0;
	cleanup_free char *old = file_read(top, path, size, &old_size);

	return old && old_size == size && !memcmp(old, bytes, size) ?
		       0 :
		       file_write(top, path, bytes, size);
}

static int put(int top, const char *path, struct json_object *entry)
{
	mode_t mode = number_at(entry, "mode");
	uid_t uid = number_at(entry, "uid");
	gid_t gid = number_at(entry, "gid");
	struct stat status;

	if (S_ISLNK(mode))
		return put_link(top, path, text_at(entry, "bytes"));
	if (S_ISDIR(mode) ? mkdirat(top, path, 0700) && errno != EEXIST :
			    put_file(top, path, entry))
		return -1;
	if (!fstatat(top, path, &status, 0) && status.st_mode == mode && status.st_uid == uid &&
	    status.st_gid == gid)
		return 0;
	return fchownat(top, path, uid, gid, 0) ?: fchmodat(top, path, mode & ALLPERMS, 0);
}

static void remove_unless_listed(const char *name, void *context)
{
	const struct sweep *sweep = context;

	if (!object_at(sweep->entries, name))
		tree_remove(sweep->top, name);
}

/* The entries are by their paths, in the order to make them. */
int copy_take(const struct call *call)
{
	const struct short_text path = short_text(POD_VOLUME, call->number);
	struct json_object *entries = object_at(call->request, "entries");
	struct json_object_iter entry;
	cleanup_close int top = -1;

	if (!put(AT_FDCWD, path.text, object_at(call->request, "top")))
		top = open(path.text, O_PATH | O_CLOEXEC);
	if (top < 0)
		return error_errno(call->error, "the guest cannot keep a copy");
	for_each_member(entry, entries)
		if (put(top, entry.key, entry.val))
			return error_errno(call->error, "the guest cannot keep a copy of %.200s",
					   entry.key);
	folder_visit(top, ".", remove_unless_listed, &(struct sweep){ top, entries });
	return 0;
}
