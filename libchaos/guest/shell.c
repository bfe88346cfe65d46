// SPDX-License-Identifier: BSD-2-Clause
#include "guest/shell.h"

#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

#include "base/error.h"
#include "device/plug.h"
#include "guest/placement.h"
#include "guest/reap.h"
#include "state/folders.h"
#include "state/record_config.h"
#include "xen/control.h"
#include "xen/layout.h"
#include "xen/transfer.h"

/* A guest that is loaded later brings what it had, which can be more than its `memory`. */
static int add_memory(struct chaos_host *host, struct shell *shell, const struct shell_plan *plan,
		      int only_node, struct chaos_error *error)
{
	const struct flavour *flavour = &shell->flavour;
	uint32_t limit_mib = plan->is_empty ? flavour->maxmem_mib : flavour->memory_mib;
	uint32_t domid = shell->record.facts.domid;

	if (domain_limit_memory(host, domid, limit_mib, error) ||
	    room_claim(host, domid, 0,
		       (flavour->private_mib ?: flavour->memory_mib) * PAGES_PER_MIB, plan->user,
		       error))
		return -1;
	if (plan->is_empty)
		return 0;
	return loader_add_memory(&shell->loader, host, flavour, domid, only_node, error);
}

static int build_flavour(struct chaos_host *host, struct shell *shell,
			 const struct shell_plan *plan, const struct placement *placement,
			 struct steps *steps, struct chaos_error *error)
{
	struct record_facts *facts = &shell->record.facts;
	const struct flavour *flavour = &shell->flavour;
	int port;

	facts->max_queues = queues_limit(flavour->memory_mib, flavour->vcpus);
	if (domain_create(host, flavour, queues_grant_frames(flavour), plan->cpupool, facts->token,
			  &facts->domid, error))
		return -1;
	if (record_save(&shell->record, NULL))
		return record_failed(error);
	if (domain_configure(host, flavour, placement->nodes ? &placement->cpus : NULL,
			     facts->domid, error))
		return -1;
	port = domain_open_channel(host, facts->domid);
	if (port < 0)
		return error_errno(error, "cannot make the console's event channel");
	facts->console_port = port;
	steps_note(steps, STEP_DOMAIN);
	if (add_memory(host, shell, plan, placement->only_node, error))
		return -1;
	steps_note(steps, STEP_MEMORY);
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

int shell_read(struct chaos_host *host, struct shell *shell, struct stream *stream,
	       struct chaos_error *error)
{
	const struct incoming domain = { host,		 &shell->record.facts, &shell->flavour,
					 &shell->loader, shell->is_loaded,     room_keep_reserve };

	return transfer_read(&domain, stream, error);
}

static struct shell *build(struct chaos_host *host, const struct shell_plan *plan,
			   const struct placement *placement, struct steps *steps,
			   struct chaos_error *error)
{
	cleanup_free struct shell *shell = allocate(sizeof(*shell), error);

	if (!shell)
		return NULL;
	shell->flavour = plan->flavour;
	shell->nodes = placement->nodes;
	shell->cpupool = plan->cpupool;
	if (record_create(&shell->record, host->run)) {
		record_failed(error);
		return NULL;
	}
	if (build_flavour(host, shell, plan, placement, steps, error) ||
	    (plan->is_wiped && layout_wipe(host, &plan->flavour, shell->record.facts.domid, error)))
		shell_discard(host, take_pointer(shell));
	return take_pointer(shell);
}

struct shell *shell_build(struct chaos_host *host, const struct chaos_config *config,
			  const struct shell_plan *plan, struct steps *steps,
			  struct chaos_error *error)
{
	struct chaos_error failure;
	struct placement placement;
	struct shell *shell;

	if (placement_choose(host, config, plan, &placement, error))
		return NULL;
	shell = build(host, plan, &placement, steps, &failure);
	/* Another domain may have taken the node's memory first. */
	if (!shell && failure.code == CHAOS_ERROR_NO_MEMORY && placement.only_node >= 0) {
		placement.only_node = -1;
		return build(host, plan, &placement, steps, error);
	}
	if (!shell && error)
		*error = failure;
	return shell;
}

bool shell_is_usable(struct chaos_host *host, const struct shell *shell)
{
	const struct record_facts *facts = &shell->record.facts;
	const struct store *store = store_of(facts);
	struct domain_info info;

	if (store && store->has_forgotten && store->has_forgotten(host, facts->domid))
		return false;
	/* Without the module, nothing tells chaosd that xl has destroyed a shell. */
	return host->noxs >= 0 || domain_find_alive(host, facts, &info) > 0;
}

bool shell_lies_on(const struct shell *shell, uint64_t nodes)
{
	return !(shell->nodes & ~nodes);
}

/* A parked shell holds no descriptor, as there may be thousands. */
int shell_park(struct shell *shell, struct chaos_error *error)
{

	shell->record.facts.shell = shell->is_loaded ? CHAOS_SHELL_IMAGE : CHAOS_SHELL_FLAVOUR;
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
	struct domain_info info;

	shell->is_killed = true;
	loader_finish(&shell->loader, host);
	if (shell->record.facts.domid && domain_find(host, &shell->record.facts, &info) > 0)
		domain_destroy(host, info.id);
}

void shell_discard(struct chaos_host *host, struct shell *shell)
{
	if (!shell)
		return;
	/* This much works even if the record cannot be opened. */
	shell_kill(host, shell);
	shell_unpark(host, shell);
	if (shell->record.fd >= 0)
		reap_destroy(host, &shell->record, NULL);
	devices_discard(&(struct devices){ host, .guest = &shell->record.facts,
					   .prepared = shell->prepared });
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

static int introduce_stand_in(struct chaos_host *host, struct record *record,
			      struct chaos_error *error)
{
	static const struct flavour flavour = { CONFIG_PV, .maxmem_mib = 1, .vcpus = 1 };
	struct record_facts *facts = &record->facts;
	uint64_t gfn;
	int port;

	if (domain_create(host, &flavour, 1, 0, facts->token, &facts->domid, error))
		return -1;
	if (record_save(record, NULL))
		return record_failed(error);
	if (domain_configure(host, &flavour, NULL, facts->domid, error))
		return -1;
	port = domain_open_channel(host, facts->domid);
	facts->store_port = port;
	if (port < 0 || domain_add_store_ring(host, facts->domid, &gfn) ||
	    xenstore_store.introduce(host, facts, gfn))
		return error_errno(error, "cannot introduce a domain to xenstored");
	return 0;
}

int shell_feign_ending(struct chaos_host *host, struct chaos_error *error)
{
	cleanup_record struct record record = RECORD_CLOSED;
	int result;

	if (record_create(&record, host->run))
		return record_failed(error);
	result = introduce_stand_in(host, &record, error);
	return reap_destroy(host, &record, result ? NULL : error) ?: result;
}
