// SPDX-License-Identifier: BSD-2-Clause
/* What would go wrong in a start, now or after a reboot. This starts and changes nothing. */
#include <inttypes.h>
#include <linux/magic.h>
#include <linux/major.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/vfs.h>

#include "guests.h"

struct check {
	struct run *run;
	struct chaos_dry_run *dry_run;
	unsigned int passed;
};

static void for_each(struct check *check, const char *pattern, int flags,
		     void (*visit)(struct check *check, const char *path))
{
	cleanup_glob glob_t found = { 0 };

	list_files(check->run, &found, pattern, flags);
	for (size_t i = 0; i < found.gl_pathc; i++)
		visit(check, found.gl_pathv[i]);
}

static void reserve_for_xl(struct check *check, const char *path)
{
	if (!enter_folder_of(path))
		chaos_dry_run_reserve(check->dry_run, path);
}

static void report_failed_save(struct check *check, const char *path)
{
	complain(check->run, "%s: this saved guest was not restored: restore or remove it", path);
}

static void check_save(struct check *check, const char *path)
{
	struct chaos_error error;

	if (chaos_dry_run_restore(check->dry_run, path, &error))
		complain(check->run, "cannot restore %s", error.message);
	else
		check->passed++;
}

/* `file` may be NULL. */
static bool outlasts_reboot(struct run *run, const char *path, const char *file)
{
	struct statfs system;
	struct stat status;

	if (!file || stat(file, &status) || statfs(file, &system))
		return true;
	if (S_ISBLK(status.st_mode) && major(status.st_rdev) == LOOP_MAJOR)
		log_line(LOG_NOTICE, "%s: something must set up loop device %s at each boot", path,
			 file);
	if (!S_ISREG(status.st_mode) || system.f_type != TMPFS_MAGIC)
		return true;
	complain(run, "%s: %s is in a tmpfs, and will be gone after a reboot", path, file);
	return false;
}

static bool files_outlast_reboot(struct run *run, const char *path,
				 const struct chaos_config *config)
{
	static const enum chaos_config_field fields[] = { CHAOS_CONFIG_KERNEL, CHAOS_CONFIG_RAMDISK,
							  CHAOS_CONFIG_USERDATA };
	bool outlast = outlasts_reboot(run, path, path);
	const char *disk;

	for (size_t i = 0; i < COUNT_OF(fields); i++)
		outlast &= outlasts_reboot(run, path, chaos_config_string(config, fields[i], 0));
	for (uint32_t i = 0; (disk = chaos_config_string(config, CHAOS_CONFIG_DISK_TARGET, i)); i++)
		outlast &= outlasts_reboot(run, path, disk);
	return outlast;
}

/* Its file has been checked or reported, and stands in for the config. */
static bool is_saved(const struct chaos_config *config)
{
	const char *name = chaos_config_string(config, CHAOS_CONFIG_NAME, 0);
	static const char *const suffixes[] = { TO_RESTORE, SET_ASIDE, IN_DOUBT, NULL };

	for (const char *const *suffix = suffixes; name && *suffix; suffix++)
		if (!access(save_path(name, *suffix).text, F_OK))
			return true;
	return false;
}

static void check_config(struct check *check, const char *path)
{
	cleanup_config struct chaos_config *config = NULL;
	struct chaos_error error;

	if (!is_config(check->run, path))
		return;
	config = chaos_config_load(path, NULL, &error);
	if (!config) {
		complain(check->run, "%s", error.message);
	} else if (!is_saved(config)) {
		if (chaos_dry_run_create(check->dry_run, config, path, &error))
			complain(check->run, "%s: %s", path, error.message);
		else
			check->passed += files_outlast_reboot(check->run, path, config);
	}
}

/* A save leaves out pages of zeros, so it may need less. */
static void check_room_for_saves(uint64_t kib)
{
	struct statfs system;
	uint64_t free_kib;

	if (statfs(SAVE_FOLDER, &system) && statfs(STATE_FOLDER, &system) &&
	    statfs("/var/lib", &system))
		return;
	free_kib = system.f_bavail * system.f_bsize / 1024;
	if (kib > free_kib)
		log_line(LOG_NOTICE,
			 "saves may need %" PRIu64 " MiB, and " SAVE_FOLDER
			 " has room for %" PRIu64,
			 kib / 1024, free_kib / 1024);
}

/* What would become of the guests that are there now. */
static void check_shutdown(struct run *run)
{
	struct chaos_error error;
	cleanup_guests struct chaos_guest **guests = chaos_guest_list(run->host, &error);
	uint64_t kib = 0;

	if (!guests)
		complain(run, "%s", error.message);
	for (struct chaos_guest **at = guests; at && *at; at++) {
		if (chaos_guest_store(*at) == CHAOS_STORE_FOREIGN)
			continue;
		kib += chaos_guest_memory_kib(*at);
		if (chaos_guest_phase(*at) == CHAOS_PHASE_IN_DOUBT)
			complain(run, "%s: its migration is in doubt, so it will not start at boot",
				 chaos_guest_name(*at));
	}
	if (run->saves_at_stop)
		check_room_for_saves(kib);
}

/* In the order of a boot. */
void check_guests(struct run *run)
{
	struct chaos_error error;
	struct check check = { run, chaos_dry_run_open(run->host, &error), 0 };
	char pattern[2 * PATH_MAX], folder[PATH_MAX];

	if (!check.dry_run) {
		complain(run, "%s", error.message);
		return;
	}
	if (run->xl_folder && realpath(run->xl_folder, folder)) {
		snprintf(pattern, sizeof(pattern), "%s/*", folder);
		for_each(&check, pattern, 0, reserve_for_xl);
	}
	for_each(&check, SAVE_FOLDER "/*" SET_ASIDE, GLOB_PERIOD, report_failed_save);
	for_each(&check, SAVE_FOLDER "/*" SET_ASIDE ".[0-9]*", GLOB_PERIOD, report_failed_save);
	for_each(&check, SAVE_FOLDER "/*" TO_RESTORE, GLOB_PERIOD, check_save);
	for_each(&check, AUTO_FOLDER "/*", 0, check_config);
	recall_doubts(run);
	check_shutdown(run);
	log_line(LOG_INFO, "%u %s at boot, and guests %s with the host", check.passed,
		 check.passed == 1 ? "guest starts" : "guests start",
		 run->saves_at_stop ? "are saved" : "shut down");
	chaos_dry_run_close(check.dry_run);
}
