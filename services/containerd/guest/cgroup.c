// SPDX-License-Identifier: BSD-2-Clause
/* crun makes a cgroup for each container. This makes the one above them, and reads them. */
#include <sys/mount.h>
#include <sys/param.h>
#include <sys/stat.h>

#include "pod.h"

#define DEVICES POD_FOLDER "/devices"
#define FILE_MAX 8192

/* Any node may be made. These can be opened: null, zero, full, the random ones and terminals. */
static int list_devices(void)
{
	static const char *const allowed[] = { "c *:* m",  "b *:* m",	"c 1:3 rw", "c 1:5 rw",
					       "c 1:7 rw", "c 1:8 rw",	"c 1:9 rw", "c 5:0 rw",
					       "c 5:2 rw", "c 136:* rw" };

	if (mkdir(DEVICES, 0700) || mount("devices", DEVICES, "cgroup", 0, "devices") ||
	    mkdir(DEVICES "/few", 0700) ||
	    file_write_text(AT_FDCWD, DEVICES "/few/devices.deny", "a"))
		return -1;
	for (size_t i = 0; i < COUNT_OF(allowed); i++)
		if (file_write_text(AT_FDCWD, DEVICES "/few/devices.allow", allowed[i]))
			return -1;
	return 0;
}

/* This program needs threads of its own to answer. */
static int limit_threads(void)
{
	char threads[16], pids[16];

	if (!read_line(threads, sizeof(threads), "/proc/sys/kernel/threads-max") ||
	    !read_line(pids, sizeof(pids), "/proc/sys/kernel/pid_max"))
		return -1;
	return file_write_text(
		AT_FDCWD, CGROUPS "/pod/pids.max",
		formatted("%ld", MIN(strtol(threads, NULL, 10), strtol(pids, NULL, 10)) * 3 / 4));
}

int cgroups_prepare(struct chaos_error *error)
{
	if (mount("cgroup2", CGROUPS, "cgroup2", 0, NULL) || mkdir(CGROUPS "/pod", 0755) ||
	    file_write_text(AT_FDCWD, CGROUPS "/cgroup.subtree_control", "+cpu +memory +pids") ||
	    limit_threads() || list_devices())
		return error_errno(error,
				   "cannot set up cgroups (is chaos-images-linux up to date?)");
	return 0;
}

/* So the containers run out of memory before the guest does, and only they are killed. */
int cgroups_limit(int64_t memory_bytes, struct chaos_error *error)
{
	const struct short_text text = short_text("%" PRId64, memory_bytes);

	if (file_write_text(AT_FDCWD, CGROUPS "/pod/memory.max", text.text))
		return error_errno(error, "cannot limit the pod's memory");
	return 0;
}

int cgroups_deny_devices(struct chaos_error *error)
{
	if (file_write_text(AT_FDCWD, DEVICES "/few/tasks", "0"))
		return error_errno(error, "cannot limit its devices");
	return 0;
}

struct short_text cgroup_file(uint32_t container, const char *name)
{
	return short_text(CGROUPS CGROUP_PATH "/%s", container, name);
}

int cgroup_freeze(const struct call *call)
{
	if (file_write(AT_FDCWD, cgroup_file(call->number, "cgroup.freeze").text,
		       flag_at(call->request, "frozen") ? "1" : "0", 1))
		return error_errno(call->error, "cannot pause or resume it");
	return 0;
}

int cgroup_measure(const struct call *call)
{
	struct json_object *name;

	for_each_item(name, array_at(call->request, "files")) {
		const char *key = json_object_get_string(name);
		cleanup_free char *text =
			file_read(AT_FDCWD, cgroup_file(call->number, key).text, FILE_MAX, NULL);

		object_set(call->reply, (struct member)TEXT(key, text ?: ""));
	}
	return 0;
}
