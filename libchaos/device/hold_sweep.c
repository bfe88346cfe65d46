// SPDX-License-Identifier: BSD-2-Clause
/* Removing the holds that have outlived their guests. This needs no Xen, so xendevd can do it. */
#include <fcntl.h>
#include <unistd.h>

#include "device/hold.h"
#include "state/folders.h"

static void remove_if_dead(const char *name, void *context)
{
	int folder = *(int *)context;
	char token[UUID_SIZE] = "";

	if (readlinkat(folder, name, token, sizeof(token) - 1) >= 0 &&
	    faccessat(folder, formatted("../" FOLDER_DOMAINS "/%s", token), F_OK, 0) &&
	    errno == ENOENT)
		unlinkat(folder, name, 0);
}

void holds_sweep(int run, const char *folder)
{
	cleanup(unlock_folder) int locked = lock_folder(run, folder);

	if (locked >= 0)
		folder_visit(locked, ".", remove_if_dead, &locked);
}
