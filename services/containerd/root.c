// SPDX-License-Identifier: BSD-2-Clause
/*
 * Kubernetes never reads what a container has written to its root, so that is on a disk, whose
 * file it counts as part of the snapshot. Any other client may, and gets the files there.
 */
#include "root.h"

#include <sys/mount.h>

#include "disks.h"
#include "snapshot.h"
#include "vm.h"
#include "volumes.h"

#define MOUNT_POINT "%s/rootfs"

static int set_option(int context, const char *option)
{
	cleanup_free char *copy = text_new("%s", option);
	char *value = copy;
	const char *key = strsep(&value, "=");

	if (!value)
		return fsconfig(context, FSCONFIG_SET_FLAG, key, NULL, 0);
	if (!strcmp(key, "lowerdir"))
		return overlay_add_lower(context, value);
	return fsconfig(context, FSCONFIG_SET_STRING, key, value, 0);
}

static int open_mount(const Containerd__Types__Mount *mount)
{
	cleanup_close int context = -1;

	if (!strcmp(mount->type, "bind"))
		return open_tree(AT_FDCWD, mount->source,
				 OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_RECURSIVE);
	context = fsopen(mount->type, FSOPEN_CLOEXEC);
	if (context < 0 || fsconfig(context, FSCONFIG_SET_STRING, "source", mount->source, 0))
		return -1;
	for (size_t i = 0; i < mount->n_options; i++)
		if (set_option(context, mount->options[i]))
			return -1;
	return fsconfig(context, FSCONFIG_CMD_CREATE, NULL, NULL, 0) ?:
		       fsmount(context, FSMOUNT_CLOEXEC, 0);
}

static bool is_read_only(const Containerd__Types__Mount *mount)
{
	for (size_t i = 0; i < mount->n_options; i++)
		if (!strcmp(mount->options[i], "ro"))
			return true;
	return false;
}

static int mount_snapshot(const Containerd__Task__V2__CreateTaskRequest *request,
			  struct chaos_error *error)
{
	cleanup_free char *target = text_new(MOUNT_POINT, request->bundle);
	struct mount_attr flags = { .attr_set = is_read_only(*request->rootfs) ? MOUNT_ATTR_RDONLY :
										 0 };
	cleanup_close int tree = request->n_rootfs == 1 ? open_mount(*request->rootfs) : -1;

	if (request->n_rootfs > 1)
		return error_invalid(error, "chaos cannot make a root of several mounts");
	if (tree < 0 || mount_setattr(tree, "", AT_EMPTY_PATH, &flags, sizeof(flags)) ||
	    move_mount(tree, "", AT_FDCWD, target, MOVE_MOUNT_F_EMPTY_PATH))
		return error_errno(error, "cannot mount the container's snapshot");
	return 0;
}

static int make_image(struct root *root, const Containerd__Task__V2__CreateTaskRequest *request,
		      chaos_progress *progress, struct chaos_error *error)
{
	struct chaos_host *host = vm_host(error);
	struct snapshot snapshot;

	if (!host || snapshot_read(&snapshot, request->rootfs, request->n_rootfs, error))
		return -1;
	root->image = snapshot.image;
	root->path = text_new(DISK_FILE, snapshot.upper);
	return snapshot_provide(host, &snapshot, progress, error);
}

int root_prepare(struct root *root, const Containerd__Task__V2__CreateTaskRequest *request,
		 const struct spec *spec, chaos_progress *progress, struct chaos_error *error)
{
	const char *path = text_at(object_at(spec->json, "root"), "path");

	if (spec->role == ROLE_SANDBOX)
		return 0;
	if (spec->role == ROLE_MEMBER)
		return make_image(root, request, progress, error);
	if (!*path)
		return error_invalid(error, "the spec has no root.path");
	root->path = *path == '/' ? text_new("%s", path) : text_new("%s/%s", request->bundle, path);
	return request->n_rootfs ? mount_snapshot(request, error) : 0;
}

static int provide_disks(struct root *root, struct chaos_error *error)
{
	int number = volume_of_image(root->image.text, error);

	if (number < 0 || disk_make(root->path, false, error) ||
	    disk_attach(root->path, true, &root->layer, error))
		return -1;
	return number;
}

/* crun makes mount points in a root before it makes that read-only. */
int root_provide(struct root *root, struct chaos_error *error)
{
	int number = *root->image.text ? provide_disks(root, error) :
					 volume_of_share(root->path, true, error);

	return number < 0 ? error_prefix(error, "the container's root") : number;
}

void root_remove_layer(const struct root *root)
{
	if (*root->layer.text)
		disk_detach(&root->layer);
	if (*root->image.text)
		unlink(root->path);
}

void root_unmount(const char *bundle)
{
	cleanup_free char *target = text_new(MOUNT_POINT, bundle);

	umount2(target, MNT_DETACH | UMOUNT_NOFOLLOW);
}
