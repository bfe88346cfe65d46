// SPDX-License-Identifier: BSD-2-Clause
/* At boot: restore what was saved, and then create the rest of AUTO_FOLDER. */
#include <signal.h>

#include "guests.h"

/* These signals are blocked, so that a guest under way is finished first. */
static bool is_interrupted(void)
{
	sigset_t pending;

	sigpending(&pending);
	return sigismember(&pending, SIGTERM) || sigismember(&pending, SIGINT);
}

/* It runs only once its file is gone for good, so no crash can have it restored twice. */
static void restore(struct run *run, void *item)
{
	const char *path = item, *file = basename(path);
	cleanup_guest struct chaos_guest *guest = NULL;
	struct chaos_error error;
	char name[NAME_MAX + 1];

	if (is_interrupted())
		return;
	snprintf(name, sizeof(name), "%.*s", (int)(strlen(file) - strlen(TO_RESTORE)), file);
	guest = chaos_guest_restore(run->host, path, NULL, CHAOS_CREATE_PAUSED, &error);
	if (!guest) {
		complain(run, "cannot restore %s", error.message);
		save_set_aside(run, name);
	} else if (save_remove(name)) {
		complain(run, "%s: stays paused, as %s cannot be removed: %m", name, path);
	} else if (chaos_guest_unpause(guest, &error)) {
		complain(run, "%s", error.message);
	} else {
		log_line(LOG_INFO, "%s: restored", name);
	}
}

static bool was_saved(const glob_t *saves, const char *name)
{
	struct path path = save_path(name, TO_RESTORE);

	for (size_t i = 0; i < saves->gl_pathc; i++)
		if (!strcmp(saves->gl_pathv[i], path.text))
			return true;
	return false;
}

static bool is_due(struct run *run, const glob_t *saves, const char *path, const char *name)
{
	struct path kept = save_path(name, SET_ASIDE);
	cleanup_guest struct chaos_guest *guest = chaos_guest_find(run->host, name, NULL);
	/* If another toolstack has the name, the create says so. */
	bool exists = guest && chaos_guest_store(guest) != CHAOS_STORE_FOREIGN;

	if (!exists && !access(kept.text, F_OK)) {
		complain(run, "%s: not started: restore or remove %s first", name, kept.text);
		return false;
	}
	if (!exists && !access(save_path(name, IN_DOUBT).text, F_OK)) {
		complain(run, "%s: not started, as another host may be running it", name);
		return false;
	}
	if (was_saved(saves, name))
		return false;
	if (!exists || layer_make_way(run, guest))
		return true;
	log_line(LOG_INFO, "%s: %s is there already", path, name);
	return false;
}

static void create(struct run *run, const glob_t *saves, const char *path)
{
	struct chaos_error error;
	cleanup_config struct chaos_config *config = load_with_layer(path, &error);
	const char *name = config ? chaos_config_string(config, CHAOS_CONFIG_NAME, 0) : NULL;

	if (!config) {
		complain(run, "%s", error.message);
	} else if (!name || is_due(run, saves, path, name)) {
		cleanup_guest struct chaos_guest *guest =
			chaos_guest_create(run->host, config, 0, &error);

		for (uint32_t i = 0; chaos_config_warning(config, i); i++)
			log_line(LOG_WARNING, "%s", chaos_config_warning(config, i));
		if (guest)
			log_line(LOG_INFO, "%s: started", chaos_guest_name(guest));
		else
			complain(run, "%s: %s", path, error.message);
	}
}

void recall_doubts(struct run *run)
{
	cleanup_glob glob_t files = { 0 };

	list_files(run, &files, SAVE_FOLDER "/*" IN_DOUBT, GLOB_PERIOD);
	for (size_t i = 0; i < files.gl_pathc; i++)
		complain(run,
			 "%s: its migration was cut off. Remove it if the other host has the "
			 "guest, and else rename it to end in " TO_RESTORE,
			 files.gl_pathv[i]);
}

void start_guests(struct run *run)
{
	cleanup_glob glob_t saves = { 0 }, configs = { 0 };
	sigset_t stops;

	sigemptyset(&stops);
	sigaddset(&stops, SIGTERM);
	sigaddset(&stops, SIGINT);
	sigprocmask(SIG_BLOCK, &stops, NULL);

	/* Without that list, any config might be a saved guest's. */
	if (list_files(run, &saves, SAVE_FOLDER "/*" TO_RESTORE, GLOB_PERIOD)) {
		if (saves.gl_pathc)
			in_parallel(run, saves.gl_pathv, restore);
		list_files(run, &configs, AUTO_FOLDER "/*", 0);
	}
	for (size_t i = 0; i < configs.gl_pathc && !is_interrupted(); i++)
		if (is_config(run, configs.gl_pathv[i]))
			create(run, &saves, configs.gl_pathv[i]);
	recall_doubts(run);
	if (is_interrupted())
		complain(run, "interrupted");
}
