// SPDX-License-Identifier: BSD-2-Clause
/* What all of a pod's containers have in common. */
#include <sys/mount.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "pod.h"

#define DEPTH_MAX 16
#define FILES_MAX 1048576 /* what containers inherit from containerd */

/* crun copies its program for each container, unless that is on a read-only mount. */
static int mount_all(struct chaos_error *error)
{
	struct mount_attr read_only = { .attr_set = MOUNT_ATTR_RDONLY };

	if (mount("run", "/run", "tmpfs", 0, "size=90%,nr_inodes=0,mode=755") ||
	    mkdir(POD_FOLDER, 0755) ||
	    mount_setattr(AT_FDCWD, "/", 0, &read_only, sizeof(read_only)))
		return error_errno(error, "cannot mount the guest's own directories");
	return 0;
}

/* Each change to a cgroup or a mount would otherwise wait for several ticks. */
int system_prepare(struct chaos_error *error)
{
	umask(0);
	setrlimit(RLIMIT_NOFILE, &(struct rlimit){ FILES_MAX, FILES_MAX });
	file_write_text(AT_FDCWD, "/sys/kernel/rcu_expedited", "1");
	file_write_text(AT_FDCWD, "/proc/self/oom_score_adj", "-1000");
	return mount_all(error) ?: cgroups_prepare(error);
}

/* As for sysctl(8), a name whose first separator is a dot has its dots and slashes swapped. */
static int set_sysctl(const char *name, const char *value, struct chaos_error *error)
{
	cleanup_free char *path = text_new("/proc/sys/%s", name);

	for (char *at = path + strlen("/proc/sys/"); name[strcspn(name, "./")] == '.' && *at; at++)
		if (*at == '.' || *at == '/')
			*at = *at == '.' ? '/' : '.';
	if (strstr(path, "..") || file_write_text(AT_FDCWD, path, value))
		return error_errno(error, "cannot set the sysctl %.100s", name);
	return 0;
}

int system_set_up(const struct call *call)
{
	const char *host = text_at(call->request, "hostname");
	const char *domain = text_at(call->request, "domainname");
	struct json_object *sysctls = object_at(call->request, "sysctls");
	struct json_object_iter member;

	if ((*host && sethostname(host, strlen(host))) ||
	    (*domain && setdomainname(domain, strlen(domain))))
		return error_errno(call->error, "cannot take the host name \"%.100s\"", host);
	for_each_member(member, sysctls)
		if (set_sysctl(member.key, text_at(sysctls, member.key), call->error))
			return -1;
	return cgroups_limit(number_at(call->request, "memory"), call->error);
}

struct removal {
	int top, folder, depth;
	unsigned int *moved;
};

/* A container can nest directories without end, so the deep ones are moved up for another round. */
static void remove_entry(const char *name, void *context)
{
	struct removal removal = *(struct removal *)context;
	const int folder = removal.folder;
	cleanup_close int inner = -1;

	if (!unlinkat(folder, name, 0) || errno != EISDIR)
		return;
	if (removal.depth++ == DEPTH_MAX) {
		*removal.moved +=
			!renameat(folder, name, removal.top, formatted("deep.%u", *removal.moved));
		return;
	}
	removal.folder = inner =
		openat(folder, name, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	removal.top = removal.top < 0 ? inner : removal.top;
	folder_visit(inner, ".", remove_entry, &removal);
	unlinkat(folder, name, AT_REMOVEDIR);
}

void tree_remove(int folder, const char *name)
{
	unsigned int moved = 0, before;

	do {
		before = moved;
		remove_entry(name, &(struct removal){ -1, folder, 0, &moved });
	} while (moved != before);
}
