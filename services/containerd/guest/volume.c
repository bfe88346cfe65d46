// SPDX-License-Identifier: BSD-2-Clause
/* What containers are to mount: images, the host's directories, and directories of the guest's own.
 */
#include <linux/openat2.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "pod.h"

#define DISK_MS 30000

/* A disk may still be being connected. */
int volume_mount(const struct call *call)
{
	const struct short_text path = short_text(POD_VOLUME, call->number);
	const char *source = text_at(call->request, "source");
	struct patience patience = { .limit_ms = DISK_MS };

	mkdir(path.text, 0755);
	while (mount(source, path.text, text_at(call->request, "type"),
		     flag_at(call->request, "writable") ? 0 : MS_RDONLY,
		     text_at(call->request, "options")))
		if (*source != '/' || (errno != ENOENT && errno != ENXIO) ||
		    patience_nap(&patience))
			return error_errno(call->error, "the guest cannot mount it");
	return 0;
}

int volume_make(const struct call *call)
{
	const struct short_text path = short_text(LAYER "/volume.%u", call->number);

	if (mkdir(path.text, 0700) ||
	    chown(path.text, number_at(call->request, "uid"), number_at(call->request, "gid")) ||
	    chmod(path.text, number_at(call->request, "mode")) ||
	    symlink(path.text, formatted(POD_VOLUME, call->number)))
		return error_errno(call->error, "the guest cannot make it");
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
