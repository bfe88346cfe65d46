// SPDX-License-Identifier: BSD-2-Clause
/* What the host has asked a command to be held to. All of it runs in the new process. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/capability.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "agent.h"

enum {
	BOUNDING,
	EFFECTIVE,
	PERMITTED,
	INHERITABLE,
	AMBIENT,
	SETS
};

static void need(bool has_worked, const char *key, const char *value)
{
	if (!has_worked)
		process_give_up(CANNOT_START, "cannot apply %s \"%.200s\": %m", key, value);
}

static void apply(const struct command *command, const char *key, bool (*act)(const char *value))
{
	char *value;

	for (size_t i = 0; i < command->confines.count; i++)
		if (has_key(command->confines.items[i], key, &value))
			need(act(value), key, value);
}

/* Returns how many there were between the colons. */
static size_t split_numbers(const char *text, uint64_t *numbers, size_t most)
{
	size_t count = 0;

	for (char *end; *text && count < most; text = end + (*end == ':'))
		numbers[count++] = strtoull(text, &end, 0);
	return count;
}

/* Of WORDS:PATH. */
static const char *path_in(const char *value)
{
	return strstr(value, ":/") ? strstr(value, ":/") + 1 : "";
}

static bool set_host_name(const char *name)
{
	identity_set_host_name(name);
	return true;
}

static bool set_sysctl(const char *setting)
{
	size_t length = strcspn(setting, "=");
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "/proc/sys/%.*s", (int)length, setting);
	return write_file(path, setting + length + !!setting[length]);
}

void confine_guest(const struct command *command)
{
	apply(command, "hostname", set_host_name);
	apply(command, "sysctl", set_sysctl);
}

static bool mount_tmpfs(const char *value)
{
	const char *path = path_in(value);

	make_parents(path);
	mkdir(path, 0755);
	return !mount("tmpfs", path, "tmpfs", 0, strndupa(value, path - 1 - value));
}

void confine_mount_tmpfs(const struct command *command, size_t *done, size_t longest)
{
	while (*done < longest) {
		size_t next = longest;
		char *value;

		for (size_t i = 0; i < command->confines.count; i++) {
			size_t length = has_key(command->confines.items[i], "tmpfs", &value) ?
						strlen(path_in(value)) :
						0;

			if (length == *done + 1)
				need(mount_tmpfs(value), "tmpfs", value);
			else if (length > *done && length - 1 < next)
				next = length - 1;
		}
		*done = next;
	}
}

static bool mask(const char *path)
{
	struct stat status;

	if (stat(path, &status))
		return errno == ENOENT;
	return S_ISDIR(status.st_mode) ? !mount("tmpfs", path, "tmpfs", MS_RDONLY, NULL) :
					 !mount("/dev/null", path, NULL, MS_BIND, NULL);
}

static bool restrict_mount(const char *value)
{
	const char *path = path_in(value), *words = strndupa(value, strcspn(value, ":"));
	struct mount_attr flags = {
		.attr_set = (strstr(words, "ro") ? MOUNT_ATTR_RDONLY : 0) |
			    (strstr(words, "nosuid") ? MOUNT_ATTR_NOSUID : 0) |
			    (strstr(words, "nodev") ? MOUNT_ATTR_NODEV : 0) |
			    (strstr(words, "noexec") ? MOUNT_ATTR_NOEXEC : 0),
	};

	if (!mount_setattr(AT_FDCWD, path, 0, &flags, sizeof(flags)) || errno == ENOENT)
		return true;
	/* It is not the top of a mount yet. */
	return errno == EINVAL && !mount(path, path, NULL, MS_BIND | MS_REC, NULL) &&
	       !mount_setattr(AT_FDCWD, path, 0, &flags, sizeof(flags));
}

void confine_paths(const struct command *command)
{
	apply(command, "restrict", restrict_mount);
	apply(command, "mask", mask);
}

static bool set_umask(const char *number)
{
	umask(strtoul(number, NULL, 0));
	return true;
}

static bool set_rlimit(const char *value)
{
	uint64_t numbers[3] = { 0 };

	split_numbers(value, numbers, ARRAY_SIZE(numbers));
	return !setrlimit(numbers[0], &(struct rlimit){ numbers[1], numbers[2] });
}

static bool set_oom_score(const char *number)
{
	return write_file("/proc/self/oom_score_adj", number);
}

static bool set_no_new_privileges(const char *number)
{
	return *number == '0' || !prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
}

static bool set_bounding(const char *value)
{
	uint64_t sets[SETS] = { 0 };

	split_numbers(value, sets, SETS);
	for (int bit = 0; bit <= CAP_LAST_CAP; bit++)
		if (!(sets[BOUNDING] >> bit & 1) && prctl(PR_CAPBSET_DROP, bit, 0, 0, 0) &&
		    errno != EINVAL)
			return false;
	return !prctl(PR_SET_KEEPCAPS, 1, 0, 0, 0);
}

static void take_groups(struct account *account, const char *value)
{
	uint64_t groups[MAX_GROUPS];

	account->group_count = split_numbers(value, groups, MAX_GROUPS);
	for (size_t i = 0; i < account->group_count; i++)
		account->groups[i] = groups[i];
}

void confine_as_root(const struct command *command, struct account *account)
{
	char *value;

	for (size_t i = 0; i < command->confines.count; i++)
		if (has_key(command->confines.items[i], "groups", &value))
			take_groups(account, value);
	apply(command, "umask", set_umask);
	apply(command, "oom_score_adj", set_oom_score);
	apply(command, "rlimit", set_rlimit);
	apply(command, "no_new_privileges", set_no_new_privileges);
	apply(command, "capabilities", set_bounding);
}

static bool set_capabilities(const char *value)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct halves[_LINUX_CAPABILITY_U32S_3];
	uint64_t sets[SETS] = { 0 };

	split_numbers(value, sets, SETS);
	for (size_t i = 0; i < ARRAY_SIZE(halves); i++)
		halves[i] = (struct __user_cap_data_struct){ sets[EFFECTIVE] >> 32 * i,
							     sets[PERMITTED] >> 32 * i,
							     sets[INHERITABLE] >> 32 * i };
	if (syscall(SYS_capset, &header, halves))
		return false;
	for (int bit = 0; bit <= CAP_LAST_CAP; bit++)
		if ((sets[AMBIENT] >> bit & 1) &&
		    prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE, bit, 0, 0))
			return false;
	return true;
}

void confine_as_user(const struct command *command)
{
	apply(command, "capabilities", set_capabilities);
}
