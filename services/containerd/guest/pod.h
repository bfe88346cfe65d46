/* SPDX-License-Identifier: BSD-2-Clause */
/* chaos-pod, the one program of a shim's guest. It answers each of the shim's calls in a thread. */
#ifndef POD_POD_H
#define POD_POD_H

#include "../common/link.h"

#define CGROUPS "/sys/fs/cgroup"
#define CGROUP_PATH "/pod/%u"

struct call {
	struct json_object *request, *reply;
	uint32_t number; /* of the thing that it is about */
	struct chaos_error *error;
};

typedef int answer(const struct call *call);

/* system.c */
int system_prepare(struct chaos_error *error);
answer system_set_up;
/* Remove a file or a tree. It follows no link. */
void tree_remove(int folder, const char *name);

/* cgroup.c */
int cgroups_prepare(struct chaos_error *error);
int cgroups_limit(int64_t memory_bytes, struct chaos_error *error);
/* Keep what this thread starts from the guest's disks and conduits. */
int cgroups_deny_devices(struct chaos_error *error);
struct short_text cgroup_file(uint32_t container, const char *name);
answer cgroup_freeze, cgroup_measure;

/* network.c */
answer network_name_link, network_replay, network_connect;

/* resolver.c */
answer resolver_listen, resolver_query, resolver_answer;

/* volume.c */
answer volume_mount, volume_mount_kept, volumes_flush;
/* Mount one that the shim has formatted, and make the directory for that. */
int volume_mount_disk(const char *device, const char *path, bool is_kept);
/* Mount a path within a volume at `target`. In a container's root, a link leads as it would there.
 */
int volume_bind_part(const char *top, const char *path, bool is_root, const char *target);

/* copy.c */
answer copy_take;

/* container.c */
answer container_start;
/* Once its first process has ended, and when it is to be forgotten. */
void container_end(uint32_t number);
void container_remove(uint32_t number);

/* pids.c: the PID namespaces that containers may join. */
int pids_name(uint32_t number, pid_t pid);
answer pids_share;
/* This program as process 1 of the pod's. */
int pids_pause(void);

/* process.c */
/*
 * Have crun start the process of this call, and serve its streams. `arguments` are those that
 * follow crun's verb, and come before the container's name.
 */
int process_start(const struct call *call, uint32_t container, const char *const arguments[3]);
answer process_exec, process_wait, process_signal, process_resize, process_remove;

#endif
