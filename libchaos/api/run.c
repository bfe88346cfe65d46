// SPDX-License-Identifier: BSD-2-Clause
/* Starting a container, and being there for its command. */
#include "api/process.h"
#include "base/uuid.h"
#include "guest/container.h"
#include "guest/exit.h"
#include "guest/flush.h"
#include "guest/reap.h"

#define NAME_STEM_MAX 32
#define NAME_DIGITS 8
#define POWER_OFF_MS 60000

/* Such as python-1f0c77a2, from docker.io/library/python:3. */
static int make_up_name(struct chaos_config *config, struct chaos_error *error)
{
	const char *slash = strrchr(config->image, '/'), *stem = slash ? slash + 1 : config->image;
	size_t length = strcspn(stem, ":@");
	char id[UUID_SIZE];

	if (uuid_random(id))
		return error_errno(error, "cannot get random bytes");
	return value_copy(&config->name,
			  formatted("%.*s-%.*s",
				    length < NAME_STEM_MAX ? (int)length : NAME_STEM_MAX, stem,
				    NAME_DIGITS, id),
			  error);
}

/*
 * The guest's word is not taken for its end. One that goes unseen is left to chaosd, since
 * destroying it takes longer than a short command.
 */
static int end_guest(struct chaos_process *process, struct chaos_error *error)
{
	const struct chaos_guest *guest = &process->guest;
	cleanup_record struct record record = RECORD_CLOSED;
	struct chaos_host *host = guest->host;
	bool retires = process->goes_unseen && chaos_host_has_daemon(host);
	struct domain_info info;

	if (!record_open(&record, host->run, FOLDER_DOMAINS, guest->status.facts.token,
			 RECORD_WAIT) &&
	    domain_find_alive(host, &record.facts, &info) > 0 && !info.is_shut_down) {
		record.facts.noted |= retires ? NOTED_RETIRED | NOTED_NO_LOG : 0;
		if (exit_force(host, &record, process->exit))
			return error_errno(error, "cannot power it off");
		if (retires)
			return 0;
	}
	record_close(&record);
	return chaos_guest_wait_ended(guest, POWER_OFF_MS, error);
}

/* The agent would kill it too, but need not be honest. Only this run goes, not one that is
 * restored. */
static void destroy_run(struct chaos_process *process)
{
	cleanup_record struct record record = RECORD_CLOSED;
	struct chaos_host *host = process->guest.host;

	if (record_open(&record, host->run, FOLDER_DOMAINS, process->guest.status.facts.token,
			RECORD_WAIT))
		return;
	flush_container(host, &record.facts, FLUSH_FOR_DESTROY);
	reap_destroy(host, &record, NULL);
}

static bool holds_nothing(const struct chaos_config *config)
{
	return !config->port_count && !config->disk_count && !config->container.volumes.count &&
	       !config->share_count && !config->listens.count && !config->cmdline &&
	       (!config->vif_count ||
		(config->vif_count == 1 && *config->vifs[0].network && !config->vifs[0].ip &&
		 !*config->vifs[0].mac && !*config->vifs[0].vifname));
}

static int attach(struct chaos_process *process, const struct chaos_config *config,
		  bool is_detached, const struct output *more, struct chaos_error *error)
{
	bool is_removed = config->on[CONFIG_ON_POWEROFF] == CONFIG_DESTROY;
	struct output records = output_new(false);
	int result;

	process->finish = end_guest;
	process->goes_unseen = is_removed && holds_nothing(config);
	if (!config->container.is_interactive)
		process->relay.streams[0] = -1;
	if (more)
		output_bytes(&records, more->text, more->length);
	records_add_flag(&records, "detached", is_detached);
	records_add_flag(&records, "bound", is_removed && !is_detached);
	result = process_start(process, NOXS_AGENT_MAIN, &records, config->container.has_terminal,
			       error);
	free(records.text);
	if (is_detached)
		close_fd(&process->relay.link);
	else if (is_removed && !result)
		process->abandon = destroy_run;
	return result;
}

struct chaos_process *run_with(struct chaos_host *host, const struct chaos_config *config,
			       const int streams[3], const struct output *records,
			       struct chaos_error *error)
{
	cleanup_process struct chaos_process *process = process_new(streams, error);
	cleanup_config struct chaos_config *own = process ? config_copy(config, error) : NULL;
	cleanup_free struct chaos_guest *guest = NULL;

	/* Nobody would be there for the next run, or to remove it. */
	if (own && streams && own->on[CONFIG_ON_POWEROFF] == CONFIG_DESTROY)
		own->on[CONFIG_ON_REBOOT] = own->on[CONFIG_ON_WATCHDOG] = CONFIG_DESTROY;
	if (own && !own->image)
		error_invalid(error, "the config has no \"image\"");
	else if (own && (own->name || !make_up_name(own, error)))
		guest = guest_create(host, own, START_AWAITED, NULL, NULL, error);
	if (!guest)
		return NULL;
	process->guest = *guest;
	if (!attach(process, own, !streams, records, error))
		return take_pointer(process);
	chaos_guest_destroy(guest, NULL);
	guest_blame(guest, true, error);
	return NULL;
}

struct chaos_process *chaos_run(struct chaos_host *host, const struct chaos_config *config,
				const int streams[3], struct chaos_error *error)
{
	return run_with(host, config, streams, NULL, error);
}
