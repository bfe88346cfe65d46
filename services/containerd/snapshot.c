// SPDX-License-Identifier: BSD-2-Clause
/*
 * An image's key is a digest of its lower directories: their paths, and which directories those
 * are, as containerd numbers them from 1 again once it has been purged. NOTES has a file for each
 * key that lists them. It is there before the image and goes after it, and whoever makes or removes
 * the image holds its flock.
 */
#include "snapshot.h"

#include <sys/file.h>
#include <sys/mount.h>
#include <sys/stat.h>

#define NOTES "/var/lib/chaos/containerd"
#define IMAGE_PREFIX "containerd:"

static void count_entry(const char *name UNUSED, void *count)
{
	++*(int *)count;
}

static int read_option(struct snapshot *snapshot, const char *option, struct chaos_error *error)
{
	if (starts_with(option, "lowerdir="))
		snapshot->lower = option + strlen("lowerdir=");
	else if (starts_with(option, "upperdir="))
		snapshot->upper = option + strlen("upperdir=");
	else if (!strcmp(option, "userxattr"))
		snapshot->has_user_xattrs = true;
	else if (!starts_with(option, "workdir=") && !is_among(option, "index=off volatile"))
		return error_invalid(error, "chaos cannot honour the snapshot's option \"%.100s\"",
				     option);
	return 0;
}

int snapshot_read(struct snapshot *snapshot, Containerd__Types__Mount *const *mounts, size_t count,
		  struct chaos_error *error)
{
	bool is_overlay = count == 1 && !strcmp(mounts[0]->type, "overlay");
	int written = 0;

	*snapshot = (struct snapshot){ 0 };
	for (size_t i = 0; is_overlay && i < mounts[0]->n_options; i++)
		if (read_option(snapshot, mounts[0]->options[i], error))
			return -1;
	if (!snapshot->lower || !snapshot->upper)
		return error_invalid(error, "chaos needs a root that the overlayfs snapshotter has "
					    "prepared from an image");
	if (digest_files(&snapshot->key, snapshot->lower) ||
	    folder_visit(AT_FDCWD, snapshot->upper, count_entry, &written))
		return error_errno(error, "cannot read the snapshot's directories");
	if (written)
		return error_invalid(error, "the container's snapshot has been written to, and a "
					    "guest would see only the image (commit the snapshot)");
	snapshot->image = short_text(IMAGE_PREFIX "%s", snapshot->key.text);
	return 0;
}

/* The list can be longer than one option may be. */
int overlay_add_lower(int context, const char *paths)
{
	cleanup_free char *copy = text_new("%s", paths);

	for (char *rest = copy, *path; (path = strsep(&rest, ":"));)
		if (fsconfig(context, FSCONFIG_SET_STRING, "lowerdir+", path, 0))
			return -1;
	return 0;
}

/* The mount is in no namespace, so it cannot be left behind. overlayfs wants two directories. */
static int merge(const struct snapshot *snapshot)
{
	cleanup_close int overlay = fsopen("overlay", FSOPEN_CLOEXEC);

	if (overlay < 0 || (snapshot->has_user_xattrs &&
			    fsconfig(overlay, FSCONFIG_SET_FLAG, "userxattr", NULL, 0)))
		return -1;
	if (overlay_add_lower(overlay, snapshot->upper) ||
	    overlay_add_lower(overlay, snapshot->lower) ||
	    fsconfig(overlay, FSCONFIG_CMD_CREATE, NULL, NULL, 0))
		return -1;
	return fsmount(overlay, FSMOUNT_CLOEXEC, MOUNT_ATTR_RDONLY | MOUNT_ATTR_NODEV);
}

static int hold_note(const struct snapshot *snapshot)
{
	const struct short_text path = short_text(NOTES "/%s", snapshot->key.text);
	cleanup_close int draft = -1, note = -1;

	make_parents(path.text);
	draft = open(NOTES, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600);
	if (draft < 0 || write_fully(draft, snapshot->lower, strlen(snapshot->lower)) ||
	    fsync(draft) || (link_open_file(draft, AT_FDCWD, path.text) && errno != EEXIST))
		return -1;
	note = open(path.text, O_RDONLY | O_CLOEXEC);
	return note < 0 || flock(note, LOCK_EX) ? -1 : take_fd(&note);
}

bool image_is_stored(struct chaos_host *host, const char *name)
{
	struct chaos_image *image = chaos_image_find(host, name, NULL);
	bool is_found = image;

	chaos_image_free(image);
	return is_found;
}

int snapshot_provide(struct chaos_host *host, const struct snapshot *snapshot,
		     chaos_progress *progress, struct chaos_error *error)
{
	cleanup_close int note = -1, root = -1;

	if (image_is_stored(host, snapshot->image.text))
		return 0;
	note = hold_note(snapshot);
	if (note < 0)
		return error_errno(error, "cannot write to " NOTES);
	if (image_is_stored(host, snapshot->image.text))
		return 0;
	root = merge(snapshot);
	if (root < 0)
		return error_errno(error, "cannot mount the snapshot");
	return chaos_image_import_files(host, snapshot->image.text, NULL, root, progress, NULL,
					error);
}

static bool is_outdated(const char *note, const char *key)
{
	cleanup_free char *lower = file_read(AT_FDCWD, note, MIB, NULL);
	struct short_text now;

	if (!lower)
		return false;
	return digest_files(&now, lower) ? errno == ENOENT : strcmp(now.text, key) != 0;
}

struct pruning {
	struct chaos_host *host;
	int result;
};

static void prune(const char *key, void *context)
{
	const struct short_text path = short_text(NOTES "/%s", key);
	cleanup_close int note = open(path.text, O_RDONLY | O_CLOEXEC);
	struct pruning *pruning = context;
	struct chaos_error error;

	if (note < 0 || !is_outdated(path.text, key) || flock(note, LOCK_EX | LOCK_NB))
		return;
	if (!chaos_image_remove(pruning->host, formatted(IMAGE_PREFIX "%s", key), &error) ||
	    error.code == CHAOS_ERROR_NOT_FOUND)
		unlink(path.text);
	else if (error.code != CHAOS_ERROR_EXISTS)
		pruning->result = report("%s", error.message);
}

int snapshots_prune(struct chaos_host *host)
{
	struct pruning pruning = { host, 0 };

	if (folder_visit(AT_FDCWD, NOTES, prune, &pruning) && errno != ENOENT)
		return report("cannot list " NOTES ": %m");
	return pruning.result;
}
