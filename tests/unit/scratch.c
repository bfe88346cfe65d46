// SPDX-License-Identifier: BSD-2-Clause
#include "scratch.h"

#include <ftw.h>
#include <limits.h>

#include "state/folders.h"

struct scratch {
	struct chaos_host host;
	char path[32];
};

int scratch_setup(void **state)
{
	static struct scratch scratch;
	char folder[PATH_MAX];

	scratch = (struct scratch){ .path = "/tmp/chaos-unit.XXXXXX" };
	if (!mkdtemp(scratch.path))
		return -1;
	snprintf(folder, sizeof(folder), "%s/run", scratch.path);
	scratch.host.run = folders_open_run(folder, NULL);
	snprintf(folder, sizeof(folder), "%s/logs", scratch.path);
	scratch.host.logs = folders_open(folder, NULL);
	*state = &scratch;
	return scratch.host.run < 0 || scratch.host.logs < 0;
}

static int remove_entry(const char *path, const struct stat *status UNUSED, int type UNUSED,
			struct FTW *place UNUSED)
{
	return remove(path);
}

int scratch_teardown(void **state)
{
	struct scratch *scratch = *state;

	close_fd(&scratch->host.run);
	close_fd(&scratch->host.logs);
	return nftw(scratch->path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void count_one(const char *name UNUSED, void *count)
{
	++*(int *)count;
}

int count_files(int dir, const char *folder)
{
	int count = 0;

	assert_int_equal(folder_visit(dir, folder, count_one, &count), 0);
	return count;
}
