// SPDX-License-Identifier: BSD-2-Clause
/* The folder of saves. Restoring one onto disks that have since moved on would corrupt them. */
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "guests.h"

/* Open, and locked, until the program ends. */
static int folder = -1;

struct path save_path(const char *name, const char *suffix)
{
	struct path path;

	snprintf(path.text, sizeof(path.text), SAVE_FOLDER "/%s%s", name, suffix);
	return path;
}

struct path save_unused_path(const char *name, const char *suffix)
{
	struct path path = save_path(name, suffix);

	for (unsigned int number = 2; !access(path.text, F_OK); number++) {
		char numbered[32];

		snprintf(numbered, sizeof(numbered), "%s.%u", suffix, number);
		path = save_path(name, numbered);
	}
	return path;
}

int saves_lock(void)
{
	mkdir(STATE_FOLDER, 0755);
	if (mkdir(SAVE_FOLDER, 0700) && errno != EEXIST)
		return -1;
	folder = open(SAVE_FOLDER, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	return folder < 0 ? -1 : flock(folder, LOCK_EX);
}

static int sync_folder(void)
{
	return fsync(folder) && errno != EINVAL ? -1 : 0;
}

int save_remove(const char *name)
{
	return unlink(save_path(name, TO_RESTORE).text) ? -1 : sync_folder();
}

void save_set_aside(struct run *run, const char *name)
{
	struct path from = save_path(name, TO_RESTORE), to = save_unused_path(name, SET_ASIDE);

	if (access(from.text, F_OK))
		return;
	if (rename(from.text, to.text) || sync_folder())
		complain(run, "%s: cannot set %s aside: %m", name, from.text);
	else
		complain(run, "%s: its save is kept as %s", name, to.text);
}
