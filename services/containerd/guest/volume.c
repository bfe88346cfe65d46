// SPDX-License-Identifier: BSD-2-Clause
/* What containers are to mount: images, the host's directories, and disks. */
#include <linux/openat2.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "pod.h"

#define DISK_MS 30000
/* What is deleted is then free on the host too. */
#define DISK_OPTIONS "discard,noinit_itable,no_prefetch_block_bitmaps"

/* A disk may still be being connected. */
static int mount_patiently(const char *source, const char *path, const char *type,
			   unsigned long flags, const char *options)
{
	struct patience patience = { .limit_ms = DISK_MS };

	mkdir(path, 0755);
	while (mount(source, path, type, flags, options))
		if (*source != '/' || (errno != ENOENT && errno != ENXIO) ||
		    patience_nap(&patience))
			return -1;
	return 0;
}

int volume_mount(const struct call *call)
{
	if (mount_patiently(text_at(call->request, "source"),
			    short_text(POD_VOLUME, call->number).text,
			    text_at(call->request, "type"),
			    flag_at(call->request, "writable") ? 0 : MS_RDONLY,
			    text_at(call->request, "options")))
		return error_errno(call->error, "the guest cannot mount it");
	return 0;
}

int volume_mount_disk(const char *device, const char *path, bool is_kept)
{
	return mount_patiently(device, path, "ext4", MS_NOATIME,
			       is_kept ? DISK_OPTIONS : DISK_OPTIONS ",nobarrier");
}

/* It gets its name last, so that a crash cannot leave it closed to the pod. */
static int make_data(const char *path, struct json_object *request)
{
	const struct short_text fresh = short_text("%s.new", path);

	if (!access(path, F_OK))
		return 0;
	if ((mkdir(fresh.text, 0700) && errno != EEXIST) ||
	    chown(fresh.text, number_at(request, "uid"), number_at(request, "gid")) ||
	    chmod(fresh.text, number_at(request, "mode")))
		return -1;
	return rename(fresh.text, path);
}

/* The disk's own top has lost+found. */
int volume_mount_kept(const struct call *call)
{
	const struct short_text top = short_text(POD_FOLDER "/disk.%u", call->number);
	const struct short_text data = short_text("%s/data", top.text);

	if (volume_mount_disk(text_at(call->request, "source"), top.text, true) ||
	    make_data(data.text, call->request) ||
	    symlink(data.text, formatted(POD_VOLUME, call->number)))
		return error_errno(call->error, "the guest cannot mount it");
	return 0;
}

int volumes_flush(const struct call *call UNUSED)
{
	sync();
	return 0;
}

/* A container may have put links there. What is missing is made, as the kubelet would. */
static int open_part(int top, const char *path, uint64_t resolve)
{
	const struct open_how how = { .flags = O_PATH | O_CLOEXEC, .resolve = resolve };
	cleanup_free char *head = text_new("%s", path);
	char *slash = strrchr(head, '/');
	cleanup_close int parent = -1;
	int fd = syscall(SYS_openat2, top, path, &how, sizeof(how));
	struct stat status;

	if (fd >= 0 || errno != ENOENT || fstat(top, &status))
		return fd;
	if (slash)
		*slash = '\0';
	parent = open_part(top, slash && *head ? head : ".", resolve);
	if (parent < 0 ||
	    (*basename(path) && mkdirat(parent, basename(path), status.st_mode & ALLPERMS)))
		return -1;
	return syscall(SYS_openat2, top, path, &how, sizeof(how));
}

int volume_bind_part(const char *top, const char *path, bool is_root, const char *target)
{
	cleanup_close int whole = open(top, O_PATH | O_CLOEXEC);
	cleanup_close int part =
		whole < 0 ? -1 :
			    open_part(whole, path, is_root ? RESOLVE_IN_ROOT : RESOLVE_BENEATH);
	struct stat status;

	if (part < 0 || fstat(part, &status) ||
	    (S_ISDIR(status.st_mode) ? mkdir(target, 0755) : mknod(target, S_IFREG, 0)))
		return -1;
	return mount(formatted("/proc/self/fd/%d", part), target, NULL, MS_BIND, NULL);
}
