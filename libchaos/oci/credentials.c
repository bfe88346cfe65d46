// SPDX-License-Identifier: BSD-2-Clause
/*
 * skopeo finds the credentials of the user who runs it, and under sudo that is root. So it is given
 * those of the user behind sudo. It gets only passwords, as it would run a credential helper as
 * root.
 */
#include <fcntl.h>
#include <pwd.h>
#include <sys/fsuid.h>
#include <sys/mman.h>

#include "oci.h"

/* With the user's own rights, as the user chooses where the name leads. */
static struct json_object *read_as(const struct passwd *user, const char *folder, const char *file)
{
	cleanup_close int fd = -1;
	char path[PATH_MAX];
	struct stat status;

	snprintf(path, sizeof(path), "%s/%s", folder, file);
	setfsgid(user->pw_gid);
	setfsuid(user->pw_uid);
	fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
	setfsuid(geteuid());
	setfsgid(getegid());
	if (fd < 0 || fstat(fd, &status) || !S_ISREG(status.st_mode) ||
	    (uint64_t)status.st_size > JSON_MAX)
		return NULL;
	return json_object_from_fd(fd);
}

/* A key is a registry with or without a path, or in Docker's older files an address. */
static bool is_for(const char *key, const char *registry)
{
	size_t length;

	if (strstr(key, "://"))
		key = strstr(key, "://") + 3;
	if (!strncmp(key, "index.docker.io", strlen("index.docker.io")))
		key += strlen("index.");
	length = strcspn(key, "/");
	return length == strlen(registry) && !strncmp(key, registry, length);
}

static bool has_password(struct json_object *auths, const char *registry)
{
	struct json_object_iter entry;

	if (!json_object_is_type(auths, json_type_object))
		return false;
	json_object_object_foreachC(auths, entry)
	{
		if (is_for(entry.key, registry) &&
		    json_object_get_string_len(json_object_object_get(entry.val, "auth")))
			return true;
	}
	return false;
}

static const char *hand_over(struct json_object *auths)
{
	static struct short_text path;
	struct json_object *file = need(json_object_new_object());
	int fd = memfd_create("auth.json", MFD_CLOEXEC);

	if (fd < 0 || json_object_object_add(file, "auths", auths) ||
	    json_object_to_fd(fd, file, JSON_C_TO_STRING_PLAIN))
		die_errno("cannot pass on the credentials");
	path = short_text("/proc/%d/fd/%d", getpid(), fd);
	return path.text;
}

const char *credentials_of_sudo_user(const char *registry)
{
	uid_t uid = strtoul(getenv("SUDO_UID") ?: "0", NULL, 10);
	const struct passwd *user = uid && !geteuid() ? getpwuid(uid) : NULL;
	struct json_object *files[3];

	if (!user || getenv("REGISTRY_AUTH_FILE") || getenv("DOCKER_CONFIG"))
		return NULL;
	files[0] = read_as(user, formatted("/run/user/%u", uid), "containers/auth.json");
	files[1] = read_as(user, user->pw_dir, ".config/containers/auth.json");
	files[2] = read_as(user, user->pw_dir, ".docker/config.json");
	for (size_t i = 0; i < COUNT_OF(files); i++)
		if (has_password(json_object_object_get(files[i], "auths"), registry))
			return hand_over(json_object_object_get(files[i], "auths"));
	return NULL;
}
