// SPDX-License-Identifier: BSD-2-Clause
#include "guest/shell.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "guest/from_baked.h"
#include "base/error.h"
#include "device/queues.h"
#include "device/vif.h"
#include "xen/layout.h"
#include "guest/placement.h"
#include "guest/reap.h"
#include "state/record_config.h"

/* Prepare */

/* A guest that is loaded later brings what it had, which can be more than its `memory`. */
static int add_memory(struct chaos_host *host, struct shell *shell, const struct shell_plan *plan,
		      struct chaos_error *error)
{
	const struct flavour *flavour = &shell->flavour;
	uint32_t limit_mib = plan->is_empty ? flavour->maxmem_mib : flavour->memory_mib;
	uint32_t domid = shell->record.facts.domid;

	if (domain_limit_memory(host, domid, limit_mib, error) ||
	    room_claim(host, domid, 0, flavour->memory_mib * PAGES_PER_MIB, plan->user, error))
		return -1;
	return plan->is_empty ? 0 : loader_add_memory(&shell->loader, host, flavour, domid, error);
}

static int build_flavour(struct chaos_host *host, struct shell *shell,
			 const struct shell_plan *plan, const struct placement *placement,
			 struct chaos_error *error)
{
	struct record_facts *facts = &shell->record.facts;
	const struct flavour *flavour = &shell->flavour;
	int port;

	facts->max_queues = queues_limit(flavour->memory_mib, flavour->vcpus);
	if (domain_create(host, flavour, queues_grant_frames(flavour), facts->token, &facts->domid,
			  error))
		return -1;
	if (record_save(&shell->record, NULL))
		return record_failed(error);
	if (domain_configure(host, flavour, placement->nodes ? &placement->cpus : NULL,
			     facts->domid, error))
		return -1;
	port = xc_evtchn_alloc_unbound(host->xen, facts->domid, 0);
	if (port < 0)
		return error_errno(error, "cannot make the console's event channel");
	facts->console_port = port;
	steps_note(plan->steps, STEP_DOMAIN);
	if (add_memory(host, shell, plan, error))
		return -1;
	steps_note(plan->steps, STEP_MEMORY);
	return 0;
}

int shell_add_store(struct chaos_host *host, struct shell *shell, const struct store *store,
		    struct chaos_error *error)
{
	struct record_facts *facts = &shell->record.facts;

	facts->store = store->id;
	if (record_save(&shell->record, NULL))
		return record_failed(error);
	if (store->open(host, facts, shell->flavour.type))
		return error_errno(error, "cannot enter the domain in %s",
				   store == &noxs_store ? "noxs" : "XenStore");
	return 0;
}

int shell_introduce(struct chaos_host *host, struct shell *shell, struct chaos_error *error)
{
	struct record_facts *facts = &shell->record.facts;
	const struct store *store = store_of(facts);

	facts->console_gfn = shell->loader.console_gfn;
	if (store->introduce && store->introduce(host, facts, shell->loader.store_gfn))
		return error_errno(error, "cannot introduce the domain to xenstored");
	return 0;
}

int shell_add_kernel(struct chaos_host *host, struct shell *shell, const struct image *image,
		     struct chaos_error *error)
{
	struct record_facts *facts = &shell->record.facts;

	if (loader_add_kernel(&shell->loader, host, &shell->flavour, image, facts, error))
		return -1;
	facts->speaks_noxs = image->speaks_noxs;
	shell->has_kernel = true;
	return shell_introduce(host, shell, error);
}

static int build_image(struct chaos_host *host, struct shell *shell, const struct shell_plan *plan,
		       struct chaos_error *error)
{
	if (shell_add_store(host, shell, plan->store, error) ||
	    (plan->baked ? copy_load(host, shell, plan->baked, error) :
			   shell_add_kernel(host, shell, plan->image, error)))
		return -1;
	for (; shell->vif_count < plan->config->vif_count; shell->vif_count++) {
		const struct config_vif *vif = &plan->config->vifs[shell->vif_count];

		shell->is_isolated[shell->vif_count] = vif->isolated;
		if (vif_create_blank(host, &shell->record.facts, shell->vif_count, vif, error))
			return -1;
	}
	return 0;
}

struct shell *shell_prepare(struct chaos_host *host, const struct shell_plan *plan,
			    struct chaos_error *error)
{
	struct flavour flavour = flavour_of(plan->model ?: plan->config);
	struct placement placement;
	struct shell *shell;

	if (placement_choose(host, plan->config, &flavour, plan->user, &placement, error))
		return NULL;
	shell = calloc(1, sizeof(*shell));
	if (!shell) {
		error_no_memory(error);
		return NULL;
	}
	shell->flavour = flavour;
	shell->nodes = placement.nodes;
	shell->user = plan->user;
	if (record_create(&shell->record, host->run)) {
		record_failed(error);
		free(shell);
		return NULL;
	}
	if (build_flavour(host, shell, plan, &placement, error) ||
	    (plan->is_wiped && layout_wipe(host, &flavour, shell->record.facts.domid, error)) ||
	    (plan->store && build_image(host, shell, plan, error))) {
		shell_discard(host, shell);
		return NULL;
	}
	return shell;
}

/* Pool */

bool shell_lies_on(const struct shell *shell, uint64_t nodes)
{
	return !(shell->nodes & ~nodes);
}

/* A parked shell holds no descriptor, as there may be thousands. */
int shell_park(struct shell *shell, struct chaos_error *error)
{
	shell->user = ROOM_FOR_GUEST;
	shell->record.facts.shell = shell->has_kernel ? CHAOS_SHELL_IMAGE : CHAOS_SHELL_FLAVOUR;
	if (record_save(&shell->record, NULL) ||
	    record_move(&shell->record, FOLDER_PENDING, FOLDER_SHELLS))
		return record_failed(error);
	record_close(&shell->record);
	return 0;
}

int shell_unpark(struct chaos_host *host, struct shell *shell)
{
	char token[UUID_SIZE];

	if (shell->record.fd >= 0)
		return 0;
	memcpy(token, shell->record.facts.token, sizeof(token));
	if (record_open(&shell->record, host->run, FOLDER_SHELLS, token, RECORD_WAIT))
		return -1;
	return record_move(&shell->record, FOLDER_SHELLS, FOLDER_PENDING);
}

void shell_kill(struct chaos_host *host, struct shell *shell)
{
	xc_domaininfo_t info;

	shell->is_killed = true;
	loader_finish(&shell->loader, host);
	if (shell->record.facts.domid && domain_find(host, &shell->record.facts, &info) > 0)
		xc_domain_destroy(host->xen, info.domain);
}

void shell_discard(struct chaos_host *host, struct shell *shell)
{
	/* This much works even if the record cannot be opened. */
	shell_kill(host, shell);
	shell_unpark(host, shell);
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
		shell_kill(host, shell);
	for (shell = TAILQ_FIRST(shells); shell; shell = next) {
		next = TAILQ_NEXT(shell, link);
		shell_discard(host, shell);
	}
	TAILQ_INIT(shells);
}
