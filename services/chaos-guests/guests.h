/* SPDX-License-Identifier: BSD-2-Clause */
/* chaos-guests: starting guests with the host, and shutting them down or saving them with it. */
#ifndef CHAOS_GUESTS_H
#define CHAOS_GUESTS_H

#include <glob.h>

#include "../services.h"

#define AUTO_FOLDER "/etc/chaos/auto"
#define SETTINGS_FILE "/etc/default/chaos-guests"
#define STATE_FOLDER "/var/lib/chaos"
#define SAVE_FOLDER STATE_FOLDER "/saved"
/* After a guest's name there. */
#define TO_RESTORE ".save"
#define SET_ASIDE ".failed"
#define IN_DOUBT ".in-doubt"

struct run {
	struct chaos_host *host;
	int timeout_ms;
	bool saves_at_stop;
	bool yields_to_xendomains;
	const char *xl_folder; /* for a check, or NULL */
	int64_t deadline_ms; /* of the step that is under way */
	_Atomic bool has_failed;
};

/* Log an error, and have the program fail once it has done the rest. */
#define complain(run, ...) (log_line(LOG_ERR, __VA_ARGS__), (run)->has_failed = true)

/* The time that the step has left. */
int left_ms(const struct run *run);
/* For a save: stop once that is up. */
chaos_progress is_late;

/*
 * settle.c: let a guest's save or migration end, and have the guest run if it was paused. One that
 * is in doubt is put away instead. Returns a new handle, or NULL if there is nothing more to do.
 */
struct chaos_guest *settle(struct run *run, const struct chaos_guest *guest);
/* The same guest as it is now, or NULL if it is gone. */
struct chaos_guest *find_again(struct run *run, const struct chaos_guest *guest);

/* start.c and stop.c */
void start_guests(struct run *run);
/* Complain of each guest that was put away in doubt. */
void recall_doubts(struct run *run);
void save_guests(struct run *run);
/* Save only those whose layers would be lost, and shut down the rest. */
void save_containers(struct run *run);
void shut_guests_down(struct run *run);
/* Whether Debian's xendomains is active, and will stop the guests through chaos. */
bool xendomains_will_stop_guests(void);
/* Do only what it cannot: put away those that are in doubt. */
void leave_guests_to_xendomains(struct run *run);

/* layers.c */
/* A container's config gets a file for its layer. */
struct chaos_config *load_with_layer(const char *path, struct chaos_error *error);
/* Whether it is a container without such a file. */
bool layer_needs_a_save(const struct chaos_guest *guest);
/* Whether it is listed again after a boot, with its layer, unless it is destroyed. */
bool layer_outlasts_host(const struct chaos_guest *guest);
/* Until this is closed, destroying a guest leaves its file. It may be -1. */
int layers_hold(struct run *run);
/* Destroy it but for its file, if it is a retained container that has one. */
bool layer_make_way(struct run *run, const struct chaos_guest *guest);

/* check.c */
void check_guests(struct run *run);

/* folders.c */
/* Sorted, and empty if there is no such folder. Free it even after a failure. */
bool list_files(struct run *run, glob_t *found, const char *pattern, int flags);
#define cleanup_glob cleanup(globfree)
/* A config's relative paths start from where it really is. */
int enter_folder_of(const char *path);
/* Whether a file of AUTO_FOLDER is one to start. It enters its folder, or says why not. */
bool is_config(struct run *run, const char *path);

/* settings.c */
#define SECONDS_WANTED "whole seconds, from 1 to a day's"
/* 0 if it is not that. */
unsigned int parse_seconds(const char *text);
/* From the environment, and then from SETTINGS_FILE. A wrong one is logged, and changes nothing. */
void read_settings(struct run *run);

/* parallel.c: call it with each item of an array that ends with NULL, many at a time. */
void in_parallel(struct run *run, void *items, void (*function)(struct run *run, void *item));

/* saves.c */
struct path {
	char text[sizeof(SAVE_FOLDER) + NAME_MAX + 32];
};

struct path save_path(const char *name, const char *suffix);
/* The same, with a number after it if a file has that name. */
struct path save_unused_path(const char *name, const char *suffix);
/* Make the folder, and wait until no other chaos-guests runs. These two set errno. */
int saves_lock(void);
int save_remove(const char *name);
/* Keep a guest's save, if it has one, from ever being restored unasked. */
void save_set_aside(struct run *run, const char *name);

#endif
