// SPDX-License-Identifier: BSD-2-Clause
/*
 * A service whose guest has migrated away. Its traffic is left to the bridge, and nothing starts a
 * second guest. A file beside the saves remembers that for the next keeper.
 */
#include <fcntl.h>
#include <sys/stat.h>

#include "keeper.h"

static const char *path_of(const struct service *service, char path[PATH_MAX])
{
	snprintf(path, PATH_MAX, "%s/%s.moved", service->keeper->options->saves,
		 service->entry->name);
	return path;
}

int moved_steer(struct service *service)
{
	struct keeper *keeper = service->keeper;

	keeper->board->is_up[service - keeper->services] = service->has_moved;
	if (!service->entry->tap)
		return 0;
	if (!service->has_moved)
		return steering_of(service->entry->tap)->divert(service->entry);
	steering_of(service->entry->tap)->forget(service->entry);
	return 0;
}

void moved_away(struct service *service)
{
	cleanup_close int fd = -1;
	char path[PATH_MAX];

	service->has_moved = true;
	moved_steer(service);
	mkdir(service->keeper->options->saves, 0700);
	fd = open(path_of(service, path), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
	if (fd < 0)
		report("cannot make \"%s\": %m", path);
	log_line(LOG_NOTICE, "%s: has moved to another host, so it is not started here",
		 service->entry->name);
}

void moved_back(struct service *service)
{
	char path[PATH_MAX];

	if (!service->has_moved)
		return;
	service->has_moved = false;
	if (unlink(path_of(service, path)) && errno != ENOENT)
		report("cannot remove \"%s\": %m", path);
	if (service->phase != PHASE_UP)
		moved_steer(service);
}

void moved_recall(struct service *service)
{
	cleanup_guest struct chaos_guest *guest = NULL;
	char path[PATH_MAX];

	if (access(path_of(service, path), F_OK))
		return;
	service->has_moved = true;
	guest = chaos_guest_find(service->keeper->host, service->entry->name, NULL);
	if (guest)
		moved_back(service);
}
