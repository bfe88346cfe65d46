// SPDX-License-Identifier: BSD-2-Clause
/* Putting an idle guest to sleep. This blocks, and needs no lock. */
#include "keeper.h"

#define BAKED_FOLDER "/var/lib/chaos/baked/"
#define LAYER_FOLDER "/var/lib/chaos/layers/"

/* What a copy or a fork writes to a layer goes with its domain, so a shutdown would lose that. */
static enum sleep_action action_for(const struct chaos_config *config)
{
	enum sleep_action action = SLEEP_DESTROY;
	const char *target;

	for (uint32_t i = 0; (target = chaos_config_string(config, CHAOS_CONFIG_DISK_TARGET, i));
	     i++) {
		if (!strcmp(chaos_config_string(config, CHAOS_CONFIG_DISK_ACCESS, i), "ro"))
			continue;
		if (!strncmp(target, BAKED_FOLDER, strlen(BAKED_FOLDER)) ||
		    !strncmp(target, LAYER_FOLDER, strlen(LAYER_FOLDER)))
			return SLEEP_PAUSE;
		action = SLEEP_SHUTDOWN;
	}
	return action;
}

/* By the guest's own config, which has the disks that were attached since. */
static int choose(const struct chaos_guest *guest)
{
	struct chaos_error error;
	cleanup_config struct chaos_config *config = chaos_guest_config(guest, &error);

	return config ? (int)action_for(config) : report("%s", error.message);
}

static int pause_guest(const struct chaos_guest *guest)
{
	struct chaos_error error;

	return chaos_guest_pause(guest, &error) ? report("%s", error.message) : SLEEP_PAUSE;
}

/* Its config may have it preserved or restarted once it has ended. */
static int shut_down(const struct service *service, const struct chaos_guest *guest)
{
	uint32_t limit_s = service->keeper->options->boot_s;
	struct chaos_error error;

	if (chaos_guest_shutdown(guest, &error) ||
	    chaos_guest_wait_ended(guest, limit_s * 1000, &error)) {
		if (error.code == CHAOS_ERROR_TIMEOUT)
			log_line(LOG_WARNING, "%s: did not shut down within %u s, so it is paused",
				 service->entry->name, limit_s);
		else
			log_line(LOG_WARNING, "%s, so it is paused", error.message);
		return pause_guest(guest);
	}
	if (chaos_guest_destroy(guest, &error) && error.code != CHAOS_ERROR_NOT_FOUND)
		report("%s", error.message);
	return SLEEP_SHUTDOWN;
}

int sleep_guest(const struct service *service, const struct chaos_guest *guest)
{
	int action = service->keeper->options->action;
	struct chaos_error error;
	char path[PATH_MAX];

	if (action == SLEEP_AUTO)
		action = choose(guest);
	switch (action) {
	case SLEEP_SHUTDOWN:
		return shut_down(service, guest);
	case SLEEP_PAUSE:
		return pause_guest(guest);
	case SLEEP_SAVE:
		if (chaos_guest_save(guest, guest_save_path(service, path), 0, -1, NULL, NULL,
				     &error))
			return report("%s", error.message);
		return action;
	case SLEEP_DESTROY:
		return chaos_guest_destroy(guest, &error) ? report("%s", error.message) : action;
	default:
		return -1;
	}
}
