// SPDX-License-Identifier: BSD-2-Clause
/* Docker's USER[:GROUP], by the container's own /etc/passwd and /etc/group. */
#include <grp.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "agent.h"

#define ID_MAX (UINT32_MAX - 1)

/* Returns the user's name, or NULL for a number that has none. */
static char *find_user(struct account *account, const char *wanted)
{
	FILE *file = fopen("/etc/passwd", "re");
	unsigned long number;
	bool is_number = parse_number(wanted, ID_MAX, &number);
	const struct passwd *entry = NULL;

	while (file && (entry = fgetpwent(file)) &&
	       (is_number ? entry->pw_uid != number : strcmp(entry->pw_name, wanted) != 0))
		;
	if (file)
		fclose(file);
	if (!entry && !is_number)
		process_give_up(CANNOT_START, "the image's /etc/passwd has no user \"%.64s\"",
				wanted);
	account->uid = entry ? entry->pw_uid : number;
	account->gid = entry ? entry->pw_gid : 0;
	if (asprintf(&account->home, "HOME=%s", entry ? entry->pw_dir : "/") < 0)
		process_give_up(CANNOT_START, "too little memory");
	return entry ? strdup(entry->pw_name) : NULL;
}

static bool has_member(const struct group *group, const char *name)
{
	for (char *const *member = group->gr_mem; *member; member++)
		if (!strcmp(*member, name))
			return true;
	return false;
}

static void join_groups(struct account *account, const char *name)
{
	FILE *file = fopen("/etc/group", "re");
	const struct group *entry;

	while (file && account->group_count < MAX_GROUPS && (entry = fgetgrent(file)))
		if (entry->gr_gid != account->gid && has_member(entry, name))
			account->groups[account->group_count++] = entry->gr_gid;
	if (file)
		fclose(file);
}

static gid_t find_group(const char *wanted)
{
	const struct group *entry = NULL;
	unsigned long number;
	FILE *file;

	if (parse_number(wanted, ID_MAX, &number))
		return number;
	file = fopen("/etc/group", "re");
	while (file && (entry = fgetgrent(file)) && strcmp(entry->gr_name, wanted) != 0)
		;
	if (!entry)
		process_give_up(CANNOT_START, "the image's /etc/group has no group \"%.64s\"",
				wanted);
	fclose(file);
	return entry->gr_gid;
}

void user_find(struct account *account, const char *user)
{
	char *group = strdupa(user);
	const char *wanted = strsep(&group, ":");
	char *name = find_user(account, *wanted ? wanted : "0");
	bool has_group = group && *group;

	if (has_group)
		account->gid = find_group(group);
	account->groups[0] = account->gid;
	account->group_count = 1;
	if (name && !has_group)
		join_groups(account, name);
	free(name);
}
