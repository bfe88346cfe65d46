// SPDX-License-Identifier: BSD-2-Clause
/* To a container, the end of the host is a power-off. So it has ended, or else it restarts. */
#include "config/resolve.h"
#include "disk.h"
#include "guest/exit.h"
#include "state/record_config.h"

static bool is_free(int run, const char *folder, const char *key)
{
	return faccessat(run, formatted("%s/%s", folder, key), F_OK, 0) && errno == ENOENT;
}

static bool is_left_over(int run, const char *token)
{
	return strlen(token) == UUID_SIZE - 1 && is_free(run, FOLDER_DOMAINS, token);
}

/* A guest that never ran has no note. A run that has a successor has passed all of its layer on. */
static void remove_if_needless(const char *token, void *context)
{
	cleanup_record struct record note = RECORD_CLOSED;
	const int run = *(int *)context;

	if (!is_left_over(run, token))
		return;
	if (layer_folder_read(&note, token)) {
		if (errno == ENOENT)
			layer_folder_remove(token);
	} else if (is_left_over(run, note.facts.predecessor)) {
		layer_folder_remove(note.facts.predecessor);
	}
}

/* One that came from another host may still run there. */
static bool restarts(const struct record_facts *before)
{
	return before->on[CONFIG_ON_POWEROFF] == CONFIG_RESTART && !before->is_retained &&
	       before->phase != CHAOS_PHASE_IN_DOUBT;
}

static void take_facts(struct record_facts *facts, const struct record_facts *before)
{
	memcpy(facts->name, before->name, sizeof(facts->name));
	memcpy(facts->uuid, before->uuid, UUID_SIZE);
	memcpy(facts->lineage, before->lineage, UUID_SIZE);
	memcpy(facts->on, before->on, sizeof(facts->on));
	facts->store = before->store;
	facts->is_from_peer = before->is_from_peer;
	facts->is_container = true;
	facts->noted = NOTED_ENDED | (before->noted & NOTED_NO_LOG);
	facts->started_ms = facts->ended_ms = monotonic_ms();
	facts->exit_cause = before->exit_cause ?: CHAOS_EXIT_KILLED;
	facts->exit_status = before->exit_cause ? before->exit_status : EXIT_KILLED;
	facts->is_retained = restarts(before) ? 0 : RETAINED;
	facts->phase = facts->is_retained ? CHAOS_PHASE_ENDED : CHAOS_PHASE_RESTARTING;
}

/* If it were left out, a pool that it shares with a fork would drop its layer as unused. */
static void give_way(int run, struct record_facts *before, const char *token)
{
	struct record_facts old = *before;

	if (is_free(run, FOLDER_NAMES, old.name) && is_free(run, FOLDER_UUIDS, old.uuid))
		return;
	snprintf(before->name, sizeof(before->name), "%.100s-%.8s", old.name, token);
	memcpy(before->uuid, token, UUID_SIZE);
	before->is_retained = RETAINED;
	service_log("%s, from before the host's boot: its name or its UUID is taken, so it is %s",
		    old.name, before->name);
}

static int make_record(struct record *record, const struct record *note)
{
	cleanup_config struct chaos_config *config = record_config(note, NULL);
	struct record_facts before = note->facts, *facts = &record->facts;

	give_way(record->run, &before, facts->token);
	take_facts(facts, &before);
	if (!config)
		return -1;
	free(take_pointer(config->name));
	if (value_copy(&config->name, facts->name, NULL) ||
	    record_set_config(record, config, NULL) ||
	    record_link(record, FOLDER_NAMES, facts->name) ||
	    record_link(record, FOLDER_UUIDS, facts->uuid))
		return -1;
	return record_link(record, facts->is_retained ? FOLDER_RETAINED : FOLDER_RESTARTING,
			   facts->token);
}

/* The record owns the folder only once it is whole, so a failure leaves that for the next try. */
static int recover(int run, const char *token, const struct record *note, struct chaos_error *error)
{
	cleanup_record struct record record = RECORD_CLOSED;
	const char *own = record.facts.token;
	int result;

	if (record_create(&record, run))
		return record_failed(error);
	if (make_record(&record, note) ||
	    rename(formatted(LAYER_FOLDER "/%s", token), formatted(LAYER_FOLDER "/%s", own))) {
		error_errno(error, "cannot list it");
		record_erase(&record);
		return -1;
	}
	/* Without its layer it is listed all the same, so that it can be destroyed. */
	result = layer_recover(own, error);
	record.facts.has_layer_folder = true;
	return record_commit(&record) || record_save(&record, NULL) ? record_failed(error) : result;
}

static void recover_if_left(const char *token, void *context)
{
	cleanup_record struct record note = RECORD_CLOSED;
	const int run = *(int *)context;
	struct chaos_error error;

	if (!is_left_over(run, token))
		return;
	if (layer_folder_read(&note, token))
		service_log("cannot read the record in " LAYER_FOLDER "/%s: %m", token);
	else if (recover(run, token, &note, &error))
		service_log("%s, from before the host's boot: %s", note.facts.name, error.message);
}

void containers_recover(int run)
{
	folder_visit(AT_FDCWD, LAYER_FOLDER, remove_if_needless, &run);
	folder_visit(AT_FDCWD, LAYER_FOLDER, recover_if_left, &run);
}
