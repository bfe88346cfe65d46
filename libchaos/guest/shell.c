// SPDX-License-Identifier: BSD-2-Clause
#include "guest/shell.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/system.h"
#include "console/logfile.h"
#include "guest/reap.h"
#include "noxs/sysctl.h"
#include "noxs/vbd.h"
#include "noxs/vif.h"

static int record_failed(struct chaos_error *error)
{
	return error_errno(error, "cannot write a record in %s", RUN_FOLDER);
}

/* Prepare */

static int build_flavour(struct chaos_host *host, struct shell *shell, struct chaos_error *error)
{
	struct record_facts *facts = &shell->record.facts;
	int port;

	if (domain_create(host, &shell->flavour, facts->token, &facts->domid, error))
		return -1;
	if (record_save(&shell->record, NULL))
		return record_failed(error);
	if (domain_configure(host, &shell->flavour, facts->domid, error) ||
	    loader_add_memory(&shell->loader, host, &shell->flavour, facts->domid, error))
		return -1;
	port = xc_evtchn_alloc_unbound(host->xen, facts->domid, 0);
	if (port < 0)
		return error_errno(error, "cannot make the console's event channel");
	facts->console_port = port;
	return sysctl_add(host, facts->domid, error);
}

static int add_kernel(struct chaos_host *host, struct shell *shell, const struct image *image,
		      struct chaos_error *error)
{
	struct record_facts *facts = &shell->record.facts;

	if (loader_add_kernel(&shell->loader, host, &shell->flavour, image, facts->console_port,
			      error))
		return -1;
	facts->console_gfn = shell->loader.console_gfn;
	facts->speaks_noxs = image->speaks_noxs;
	shell->has_kernel = true;
	return 0;
}

static int add_blank_vifs(struct chaos_host *host, struct shell *shell,
			  const struct chaos_config *config, struct chaos_error *error)
{
	for (; shell->vif_count < config->vif_count; shell->vif_count++) {
		struct config_vif blank = { 0 };

		memcpy(blank.bridge, config->vifs[shell->vif_count].bridge, sizeof(blank.bridge));
		if (vif_create(host, shell->record.facts.domid, shell->vif_count, &blank, error))
			return -1;
	}
	return 0;
}

struct shell *shell_prepare(struct chaos_host *host, const struct chaos_config *config,
			    const struct image *image, struct chaos_error *error)
{
	struct flavour flavour = flavour_of(config);
	struct shell *shell;

	if (domain_check_room(host, &flavour, 1, error))
		return NULL;
	shell = calloc(1, sizeof(*shell));
	if (!shell) {
		error_no_memory(error);
		return NULL;
	}
	shell->flavour = flavour;
	if (record_create(&shell->record, host->run)) {
		record_failed(error);
		free(shell);
		return NULL;
	}
	if (build_flavour(host, shell, error) ||
	    (image && (add_kernel(host, shell, image, error) ||
		       add_blank_vifs(host, shell, config, error)))) {
		shell_discard(host, shell);
		return NULL;
	}
	return shell;
}

/* Pool */

/* A parked shell holds no descriptor, as there may be thousands. */
int shell_park(struct shell *shell, struct chaos_error *error)
{
	shell->record.facts.shell = shell->has_kernel ? CHAOS_SHELL_IMAGE : CHAOS_SHELL_FLAVOUR;
	if (record_save(&shell->record, NULL) ||
	    record_move(&shell->record, FOLDER_PENDING, FOLDER_SHELLS))
		return record_failed(error);
	record_close(&shell->record);
	return 0;
}

static int unpark(struct chaos_host *host, struct shell *shell)
{
	char token[UUID_SIZE];

	if (shell->record.fd >= 0)
		return 0;
	memcpy(token, shell->record.facts.token, sizeof(token));
	if (record_open(&shell->record, host->run, FOLDER_SHELLS, token, RECORD_WAIT))
		return -1;
	return record_move(&shell->record, FOLDER_SHELLS, FOLDER_PENDING);
}

static void kill_domain(struct chaos_host *host, struct shell *shell)
{
	xc_domaininfo_t info;

	loader_finish(&shell->loader, host);
	if (shell->record.facts.domid && reap_find_domain(host, &shell->record.facts, &info) > 0)
		xc_domain_destroy(host->xen, info.domain);
}

void shell_discard(struct chaos_host *host, struct shell *shell)
{
	/* This much works even if the record cannot be opened. */
	kill_domain(host, shell);
	unpark(host, shell);
	if (shell->record.fd >= 0)
		reap_destroy(host, &shell->record, NULL);
	record_close(&shell->record);
	free(shell);
}

void shell_discard_all(struct chaos_host *host, struct shell_list *shells)
{
	struct shell *shell, *next;

	/* The back ends of all these domains then go in parallel. */
	TAILQ_FOREACH(shell, shells, link)
		kill_domain(host, shell);
	for (shell = TAILQ_FIRST(shells); shell; shell = next) {
		next = TAILQ_NEXT(shell, link);
		shell_discard(host, shell);
	}
	TAILQ_INIT(shells);
}

/* Execute */

static int claim(struct record *record, const struct start *start, const char *folder,
		 const char *what, const char *key, struct chaos_error *error)
{
	if (!(start->is_restart ? record_take_over : record_link)(record, folder, key))
		return 0;
	if (errno == EEXIST)
		return error_set(error, CHAOS_ERROR_EXISTS, "a guest with this %s already exists",
				 what);
	return record_failed(error);
}

/* Write down who the guest is. */
static int note_identity(struct record *record, const struct start *start,
			 struct chaos_config *config, struct chaos_error *error)
{
	struct record_facts *facts = &record->facts;
	char *text;
	int failed;

	if (!config->uuid[0])
		memcpy(config->uuid, facts->token, UUID_SIZE);
	memcpy(facts->uuid, config->uuid, UUID_SIZE);
	memcpy(facts->lineage, start->lineage, UUID_SIZE - 1);
	memcpy(facts->name, config->name, strlen(config->name) + 1);
	for (int event = 0; event < CONFIG_EVENTS; event++)
		facts->on[event] = config->on[event];

	text = config_format(config, error);
	if (!text)
		return -1;
	failed = record_save(record, text) ? record_failed(error) : 0;
	free(text);
	return failed;
}

static int claim_identity(struct chaos_host *host, struct record *record, const struct start *start,
			  struct chaos_error *error)
{
	const struct record_facts *facts = &record->facts;
	xen_domain_handle_t handle;

	if (claim(record, start, FOLDER_NAMES, "name", facts->name, error) ||
	    claim(record, start, FOLDER_UUIDS, "UUID", facts->uuid, error))
		return -1;
	uuid_to_bytes(handle, facts->uuid);
	if (strcmp(facts->uuid, facts->token) != 0 &&
	    xc_domain_sethandle(host->xen, facts->domid, handle))
		return error_errno(error, "cannot set the UUID");
	return 0;
}

static int connect_devices(struct chaos_host *host, const struct shell *shell,
			   const struct chaos_config *config, const int *disks,
			   struct chaos_error *error)
{
	uint32_t domid = shell->record.facts.domid;

	for (uint32_t i = 0; i < config->disk_count; i++)
		if (vbd_create(host, domid, &config->disks[i], disks[i], error))
			return -1;
	for (uint32_t i = 0; i < config->vif_count; i++)
		if (i < shell->vif_count ? vif_adapt(host, domid, i, &config->vifs[i], error) :
					   vif_create(host, domid, i, &config->vifs[i], error))
			return -1;
	return 0;
}

static int launch(struct chaos_host *host, struct record *record, const struct start *start,
		  struct chaos_error *error)
{
	struct record_facts *facts = &record->facts;

	if (!start->is_restart)
		logfile_remove(host->logs, facts->name);
	facts->started_ms = monotonic_ms();
	facts->restarts = start->restarts;
	facts->needs_ready = !!(start->flags & CHAOS_CREATE_NEEDS_READY);
	if (record_save(record, NULL))
		return record_failed(error);
	if (!(start->flags & CHAOS_CREATE_PAUSED) && xc_domain_unpause(host->xen, facts->domid))
		return error_errno(error, "cannot unpause the domain");
	return record_commit(record) ? record_failed(error) : 0;
}

static int execute(struct chaos_host *host, struct shell *shell, const struct start *start,
		   struct chaos_error *error)
{
	/* The record keeps the UUID and the addresses that were chosen, for a restart. */
	struct chaos_config config = *start->config;
	struct config_vif vifs[CONFIG_VIFS_MAX];

	for (uint32_t i = 0; i < config.vif_count; i++) {
		vifs[i] = config.vifs[i];
		if (vif_choose_mac(&vifs[i], error))
			return -1;
	}
	config.vifs = vifs;

	if (unpark(host, shell))
		return record_failed(error);
	/* A new guest claims its name first. A restart takes it last, so as not to lose it. */
	if (note_identity(&shell->record, start, &config, error) ||
	    (!start->is_restart && claim_identity(host, &shell->record, start, error)) ||
	    domain_pin(host, &config, shell->record.facts.domid, error) ||
	    (!shell->has_kernel && add_kernel(host, shell, start->image, error)) ||
	    connect_devices(host, shell, &config, start->disks, error) ||
	    (start->is_restart && claim_identity(host, &shell->record, start, error)))
		return -1;
	loader_set_cmdline(&shell->loader, config.cmdline);
	shell->record.facts.speaks_noxs |= config.store == CONFIG_STORE_NOXS;
	return launch(host, &shell->record, start, error);
}

int shell_execute(struct chaos_host *host, struct shell *shell, const struct start *start,
		  struct record_facts *guest, struct chaos_error *error)
{
	if (execute(host, shell, start, error)) {
		shell_discard(host, shell);
		return -1;
	}
	*guest = shell->record.facts;
	record_close(&shell->record);
	loader_finish(&shell->loader, host);
	free(shell);
	return 0;
}
