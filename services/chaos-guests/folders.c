// SPDX-License-Identifier: BSD-2-Clause
/* Finding the saves and the configs, for a start and for a check alike. */
#include <sys/stat.h>

#include "guests.h"

#define CONFIG_SUFFIX ".cfg"

static int is_fatal(const char *folder UNUSED, int number)
{
	errno = number;
	return number != ENOENT;
}

bool list_files(struct run *run, glob_t *found, const char *pattern, int flags)
{
	int result = glob(pattern, flags, is_fatal, found);

	if (result && result != GLOB_NOMATCH)
		complain(run, "cannot list %s: %m", pattern);
	return !result || result == GLOB_NOMATCH;
}

int enter_folder_of(const char *path)
{
	char real[PATH_MAX];

	if (!realpath(path, real))
		return -1;
	strrchr(real, '/')[1] = '\0';
	return chdir(real);
}

bool is_config(struct run *run, const char *path)
{
	const char *suffix = strrchr(path, '.');
	struct stat status;

	if (!suffix || strcmp(suffix, CONFIG_SUFFIX) != 0)
		log_line(LOG_NOTICE, "%s: passed over, as it does not end in " CONFIG_SUFFIX, path);
	else if (stat(path, &status) || enter_folder_of(path))
		complain(run, "%s: %m", path);
	else if (!S_ISREG(status.st_mode))
		complain(run, "%s: it is not a plain file", path);
	else
		return true;
	return false;
}
