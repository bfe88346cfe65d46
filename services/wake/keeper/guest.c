// SPDX-License-Identifier: BSD-2-Clause
/* Starting a service's guest. This blocks, and needs no lock. */
#include "keeper.h"

#define ENDING_MS 2000
#define ENDING_STEP_MS 20

const char *guest_save_path(const struct service *service, char path[PATH_MAX])
{
	snprintf(path, PATH_MAX, "%s/%s.save", service->keeper->options->saves,
		 service->entry->name);
	return path;
}

bool guest_has_ended(const struct chaos_guest *guest)
{
	enum chaos_state state = chaos_guest_state(guest);

	return state == CHAOS_STATE_SHUTDOWN || state == CHAOS_STATE_CRASHED;
}

/* One that has just ended is about to be destroyed or restarted, unless it is preserved. */
static struct chaos_guest *outwait_end(const struct service *service, struct chaos_guest *guest)
{
	for (int64_t deadline = monotonic_ms() + ENDING_MS;
	     guest && guest_has_ended(guest) && monotonic_ms() < deadline;) {
		chaos_guest_wait_ended(guest, ENDING_STEP_MS, NULL);
		chaos_guest_free(guest);
		usleep(ENDING_STEP_MS * 1000);
		guest = chaos_guest_find(service->keeper->host, service->entry->name, NULL);
	}
	return guest;
}

/* As a service's config has it, an ip on a managed network is the first word of a guest's. */
static bool has_option(const struct listing *entry, const struct chaos_config *config,
		       const char *option)
{
	const char *wanted = entry_option(entry, entry->config, option);
	const char *own = entry_option(entry, config, option) ?: "";

	return strcspn(own, " ") == strlen(wanted) && !strncmp(own, wanted, strlen(wanted));
}

/* What the guest lacks in order to get the service's traffic, or nothing. */
static struct short_text find_lack(const struct listing *entry, const struct chaos_config *config)
{
	if (is_routed(entry) &&
	    !(has_option(entry, config, "network") && has_option(entry, config, "ip")))
		return short_text("the address %s on network %s",
				  entry_option(entry, entry->config, "ip"),
				  entry_option(entry, entry->config, "network"));
	if (entry->tap && !has_option(entry, config, "mac"))
		return short_text("the MAC address %s", entry_option(entry, entry->config, "mac"));
	return (struct short_text){ "" };
}

static int check_own(const struct listing *entry, const struct chaos_guest *guest, const char *save)
{
	struct chaos_error error;
	cleanup_config struct chaos_config *config = chaos_guest_config(guest, &error);
	struct short_text lack;

	if (!config)
		return report("%s", error.message);
	lack = find_lack(entry, config);
	if (!lack.text[0])
		return 0;
	if (save)
		return report("%s: \"%s\" was saved without %s: remove it", entry->name, save,
			      lack.text);
	return report("%s: a guest of that name runs without %s: destroy it", entry->name,
		      lack.text);
}

/* Once a guest runs, its disks move on from what was saved. */
static int let_run(const struct chaos_guest *guest, const char *save)
{
	struct chaos_error error;

	if (save && unlink(save))
		report("cannot remove \"%s\": %m", save);
	if (chaos_guest_state(guest) == CHAOS_STATE_PAUSED && chaos_guest_unpause(guest, &error))
		return report("%s", error.message);
	return 0;
}

static int take_over(const struct listing *entry, const struct chaos_guest *guest, const char *save)
{
	if (guest_has_ended(guest))
		return report("%s: its guest has ended and is still there", entry->name);
	if (chaos_guest_phase(guest) == CHAOS_PHASE_IN_DOUBT)
		return report("%s: its migration is in doubt: unpause or destroy it", entry->name);
	return check_own(entry, guest, NULL) ?: let_run(guest, save);
}

static int take_restored(const struct listing *entry, const struct chaos_guest *guest,
			 const char *save)
{
	if (!check_own(entry, guest, save))
		return let_run(guest, save);
	chaos_guest_destroy(guest, NULL);
	return -1;
}

struct chaos_guest *guest_start(const struct service *service, struct chaos_guest *found,
				bool *is_booting)
{
	cleanup_guest struct chaos_guest *guest = outwait_end(service, found);
	struct chaos_host *host = service->keeper->host;
	char path[PATH_MAX];
	const char *save = access(guest_save_path(service, path), F_OK) ? NULL : path;
	struct chaos_error error;
	int result;

	*is_booting = guest ? chaos_guest_state(guest) != CHAOS_STATE_PAUSED : !save;
	if (guest) {
		result = take_over(service->entry, guest, save);
	} else if (save) {
		guest = chaos_guest_restore(host, save, NULL, CHAOS_CREATE_PAUSED, &error);
		result = guest ? take_restored(service->entry, guest, save) :
				 report("%s", error.message);
	} else {
		guest = chaos_guest_create(host, service->entry->config, 0, &error);
		result = guest ? 0 : report("%s", error.message);
	}
	return result ? NULL : take_pointer(guest);
}
