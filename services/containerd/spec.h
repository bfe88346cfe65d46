/* SPDX-License-Identifier: BSD-2-Clause */
/* An OCI runtime spec, made fit for crun in a guest. What a guest cannot honour is refused. */
#ifndef SHIM_SPEC_H
#define SHIM_SPEC_H

#include "shim.h"

#define CRI "io.kubernetes.cri."

enum role {
	ROLE_ALONE, /* a container with a guest of its own */
	ROLE_SANDBOX, /* a pod's guest, which runs nothing itself */
	ROLE_MEMBER, /* a container in that guest */
};

/* Zero it to start. */
struct spec {
	enum role role;
	struct json_object *json; /* for crun, but for its mounts' sources */
	struct json_object *annotations, *hooks; /* or NULL */
	struct json_object *set_up; /* what it asks of the whole guest */
	char *network; /* the path of its namespace, or NULL */
	pid_t pids_of; /* the task whose PID namespace it joins, or 0 */
	bool has_all_devices;
};

/* The id of the sandbox that a bundle's container is a member of, or NULL. Free it. */
char *spec_sandbox_of(const char *bundle);
/* Free it whether or not this fails. */
int spec_read(struct spec *spec, const char *bundle, struct chaos_error *error);
void spec_free(struct spec *spec);
/* One more process of a container. Free it. */
struct json_object *spec_read_exec(const void *text, size_t size, struct chaos_error *error);
/* By its keys with dots between them, as in "linux.resources". NULL if it is no object. */
struct json_object *spec_part(struct json_object *top, const char *path);

/* spec_mounts.c */
int spec_check_mounts(const struct spec *spec, const char *bundle, struct chaos_error *error);
bool mount_is_bind(struct json_object *mount);
bool mount_is_writable(struct json_object *mount);

#endif
