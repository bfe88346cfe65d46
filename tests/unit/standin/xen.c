// SPDX-License-Identifier: BSD-2-Clause
/* Stands in for libchaos/xen/. A guest gets ready as soon as it runs. */
#include "xen.h"

#include <errno.h>
#include <unistd.h>
#include <xenctrl.h>

#include "base/error.h"
#include "xen/affinity.h"
#include "xen/core.h"
#include "xen/drain.h"
#include "xen/identity.h"
#include "xen/layout.h"
#include "xen/machine.h"
#include "xen/numa.h"
#include "xen/ring.h"
#include "xen/scheduler.h"
#include "xen/snapshot.h"
#include "xen/transfer.h"

struct xen xen;

void xen_reset(void)
{
	xen = (struct xen){ .total_pages = 1024 * PAGES_PER_MIB };
}

static struct domain *domain_of(uint32_t domid)
{
	require(domid < DOMAINS_MAX && xen.domains[domid].exists);
	return &xen.domains[domid];
}

/* The host */

STAND_IN(machine_open);
int __wrap_machine_open(struct chaos_host *host UNUSED, struct chaos_error *error)
{
	return fault_with(error);
}

STAND_IN(machine_close);
void __wrap_machine_close(struct chaos_host *host UNUSED)
{
}

STAND_IN(machine_read);
int __wrap_machine_read(struct chaos_host *host UNUSED, struct machine *machine)
{
	*machine = (struct machine){ xen.total_pages, xen.total_pages, true };
	for (int id = 0; id < DOMAINS_MAX; id++)
		machine->free_pages -= xen.domains[id].exists ? xen.domains[id].pages : 0;
	require(machine->free_pages <= xen.total_pages);
	return fault();
}

/* So Dom0 has a size, and spares nothing. */
STAND_IN(machine_has_option);
bool __wrap_machine_has_option(struct chaos_host *host UNUSED, const char *option UNUSED)
{
	return true;
}

STAND_IN(numa_survey);
int __wrap_numa_survey(struct chaos_host *host UNUSED, const struct chaos_config *config UNUSED,
		       uint32_t cpupool UNUSED, struct numa_survey *survey,
		       struct chaos_error *error)
{
	survey->nodes = 0;
	return fault_with(error);
}

/* Finding a domain. These two lie below the layer, so that a record is matched by the real code. */

static void describe(uint32_t domid, xc_domaininfo_t *info)
{
	const struct domain *domain = domain_of(domid);

	*info = (xc_domaininfo_t){ .domain = domid,
				   .tot_pages = domain->pages,
				   .max_pages = domain->max_pages };
	if (domain->is_hvm)
		info->flags |= XEN_DOMINF_hvm_guest;
	if (domain->pauses)
		info->flags |= XEN_DOMINF_paused;
	if (domain->shutdown_code >= 0)
		info->flags |= XEN_DOMINF_shutdown | domain->shutdown_code
							     << XEN_DOMINF_shutdownshift;
	uuid_to_bytes(info->handle, domain->uuid);
}

STAND_IN(xc_domain_getinfo_single);
int __wrap_xc_domain_getinfo_single(xc_interface *handle UNUSED, uint32_t domid,
				    xc_domaininfo_t *info)
{
	if (fault())
		return -1;
	errno = ESRCH;
	if (domid >= DOMAINS_MAX || !xen.domains[domid].exists)
		return -1;
	describe(domid, info);
	return 0;
}

STAND_IN(xc_domain_getinfolist);
int __wrap_xc_domain_getinfolist(xc_interface *handle UNUSED, uint32_t first,
				 unsigned int room UNUSED, xc_domaininfo_t *list)
{
	int count = 0;

	for (uint32_t id = first; id < DOMAINS_MAX; id++)
		if (xen.domains[id].exists)
			describe(id, &list[count++]);
	return fault() ?: count;
}

/* Building one */

STAND_IN(domain_create);
int __wrap_domain_create(struct chaos_host *host UNUSED, const struct flavour *flavour,
			 uint32_t grant_frames UNUSED, uint32_t cpupool UNUSED, const char *uuid,
			 uint32_t *domid, struct chaos_error *error)
{
	if (fault_with(error))
		return -1;
	*domid = ++xen.last_id;
	require(*domid < DOMAINS_MAX);
	xen.domains[*domid] = (struct domain){ .exists = true,
					       .is_hvm = flavour->type == CONFIG_PVH,
					       .pauses = 1,
					       .shutdown_code = -1 };
	memcpy(xen.domains[*domid].uuid, uuid, UUID_SIZE);
	return 0;
}

STAND_IN(domain_configure);
int __wrap_domain_configure(struct chaos_host *host UNUSED, const struct flavour *flavour UNUSED,
			    const struct config_cpus *home UNUSED, uint32_t domid,
			    struct chaos_error *error)
{
	domain_of(domid)->is_configured = !fault_with(error);
	return domain_of(domid)->is_configured ? 0 : -1;
}

STAND_IN(domain_open_channel);
int __wrap_domain_open_channel(struct chaos_host *host UNUSED, uint32_t domid UNUSED)
{
	return fault() ?: 1;
}

STAND_IN(domain_limit_pages);
int __wrap_domain_limit_pages(struct chaos_host *host UNUSED, uint32_t domid, uint64_t pages)
{
	if (fault())
		return -1;
	domain_of(domid)->max_pages = pages;
	return 0;
}

STAND_IN(domain_limit_memory);
int __wrap_domain_limit_memory(struct chaos_host *host UNUSED, uint32_t domid, uint32_t mib,
			       struct chaos_error *error)
{
	if (fault_with(error))
		return -1;
	domain_of(domid)->max_pages = mib * PAGES_PER_MIB;
	return 0;
}

STAND_IN(domain_claim_pages);
int __wrap_domain_claim_pages(struct chaos_host *host UNUSED, uint32_t domid UNUSED,
			      uint64_t pages UNUSED)
{
	return fault();
}

STAND_IN(domain_back_memory);
int __wrap_domain_back_memory(struct chaos_host *host UNUSED, uint32_t domid UNUSED,
			      uint32_t mib UNUSED, struct chaos_error *error)
{
	return fault_with(error);
}

STAND_IN(domain_set_uuid);
int __wrap_domain_set_uuid(struct chaos_host *host UNUSED, uint32_t domid, const char *uuid,
			   struct chaos_error *error)
{
	if (fault_with(error))
		return -1;
	memcpy(domain_of(domid)->uuid, uuid, UUID_SIZE);
	return 0;
}

STAND_IN(affinity_pin);
int __wrap_affinity_pin(struct chaos_host *host UNUSED, const struct chaos_config *config UNUSED,
			uint32_t domid UNUSED, struct chaos_error *error)
{
	return fault_with(error);
}

STAND_IN(affinity_recall);
int __wrap_affinity_recall(struct chaos_host *host UNUSED, struct chaos_config *config UNUSED,
			   uint32_t domid UNUSED, uint32_t chosen UNUSED, struct chaos_error *error)
{
	return fault_with(error);
}

/* Its scheduler has no shares. */
STAND_IN(cpupool_next);
int __wrap_cpupool_next(struct chaos_host *host UNUSED, uint32_t from, struct cpupool *pool)
{
	*pool = (struct cpupool){ .has_cpus = true };
	return fault() ?: !from;
}

STAND_IN(layout_wipe);
int __wrap_layout_wipe(struct chaos_host *host UNUSED, const struct flavour *flavour UNUSED,
		       uint32_t domid UNUSED, struct chaos_error *error)
{
	return fault_with(error);
}

/* Loading it */

STAND_IN(loader_examine);
int __wrap_loader_examine(struct chaos_host *host UNUSED, struct kernel *kernel,
			  const char *path UNUSED, struct chaos_error *error)
{
	kernel->speaks_noxs = true;
	return fault_with(error);
}

STAND_IN(loader_add_memory);
int __wrap_loader_add_memory(struct loader *loader, struct chaos_host *host UNUSED,
			     const struct flavour *flavour, uint32_t domid, int only_node UNUSED,
			     struct chaos_error *error)
{
	loader->start_page = domain_of(domid);
	xen.loaders++;
	if (fault_with(error))
		return -1;
	domain_of(domid)->pages = flavour->memory_mib * PAGES_PER_MIB;
	return 0;
}

STAND_IN(loader_add_kernel);
int __wrap_loader_add_kernel(struct loader *loader, struct chaos_host *host UNUSED,
			     const struct flavour *flavour UNUSED, const struct kernel *kernel,
			     const struct record_facts *facts, struct chaos_error *error)
{
	struct domain *domain = domain_of(facts->domid);

	require(kernel->holders && domain->pages && domain->store && !domain->is_loaded);
	if (fault_with(error))
		return -1;
	domain->is_loaded = true;
	loader->cmdline = domain->cmdline;
	loader->cmdline_size = sizeof(domain->cmdline);
	return 0;
}

STAND_IN(loader_set_cmdline);
void __wrap_loader_set_cmdline(struct loader *loader, const char *cmdline)
{
	require(loader->cmdline);
	snprintf(loader->cmdline, loader->cmdline_size, "%s", cmdline ?: "");
}

STAND_IN(loader_finish);
void __wrap_loader_finish(struct loader *loader, struct chaos_host *host UNUSED)
{
	xen.loaders -= !!take_pointer(loader->start_page);
	loader->cmdline = NULL;
}

STAND_IN(transfer_check_pvh);
int __wrap_transfer_check_pvh(struct chaos_host *host UNUSED, uint32_t domid UNUSED,
			      const char *done UNUSED, struct chaos_error *error)
{
	return fault_with(error);
}

STAND_IN(transfer_write);
int __wrap_transfer_write(const struct outgoing *outgoing, struct chaos_error *error)
{
	const struct domain *domain = domain_of(outgoing->record->facts.domid);

	if (fault_with(error) || outgoing->suspend(outgoing->context, error) || fault_with(error))
		return -1;
	require(domain->shutdown_code == SHUTDOWN_suspend);
	return stream_put(outgoing->stream, SAVE_STATE, domain->cmdline, strlen(domain->cmdline),
			  NULL, 0, error);
}

STAND_IN(transfer_read);
int __wrap_transfer_read(const struct incoming *incoming, struct stream *stream,
			 struct chaos_error *error)
{
	struct domain *domain = domain_of(incoming->facts->domid);

	require(incoming->is_loaded == domain->is_loaded && !domain->has_run);
	if (fault_with(error) || stream_expect(stream, SAVE_STATE, error))
		return -1;
	snprintf(domain->cmdline, sizeof(domain->cmdline), "%s", (const char *)stream->payload);
	domain->pages = incoming->flavour->memory_mib * PAGES_PER_MIB;
	domain->is_loaded = true;
	return stream_expect(stream, SAVE_END, error);
}

STAND_IN(identity_add_pages);
int __wrap_identity_add_pages(struct chaos_host *host UNUSED, uint32_t domid UNUSED,
			      struct chaos_error *error)
{
	return fault_with(error);
}

STAND_IN(identity_ensure_pages);
int __wrap_identity_ensure_pages(struct chaos_host *host, uint32_t domid, struct chaos_error *error)
{
	return __wrap_identity_add_pages(host, domid, error);
}

STAND_IN(identity_check_awaited);
int __wrap_identity_check_awaited(struct chaos_host *host UNUSED, uint32_t domid UNUSED,
				  uint64_t *free_mark UNUSED, struct chaos_error *error)
{
	return fault_with(error);
}

STAND_IN(identity_check_forking);
int __wrap_identity_check_forking(struct chaos_host *host, uint32_t domid,
				  struct chaos_error *error)
{
	return __wrap_identity_check_awaited(host, domid, NULL, error);
}

STAND_IN(identity_give);
int __wrap_identity_give(struct chaos_host *host UNUSED, uint32_t domid,
			 const struct chaos_config *config, const char *cmdline UNUSED,
			 const struct userdata *userdata UNUSED, struct chaos_error *error)
{
	struct domain *domain = domain_of(domid);

	require(domain->is_loaded);
	if (fault_with(error))
		return -1;
	memcpy(domain->copy_uuid, config->uuid, UUID_SIZE);
	snprintf(domain->cmdline, sizeof(domain->cmdline), "%s", config->cmdline ?: "");
	return 0;
}

/* Running and ending it */

STAND_IN(domain_pause);
int __wrap_domain_pause(struct chaos_host *host UNUSED, uint32_t domid)
{
	if (fault())
		return -1;
	domain_of(domid)->pauses++;
	return 0;
}

static void check_fit_to_run(const struct domain *domain)
{
	char link[sizeof(domain->name) + 32];

	require(domain->is_configured && domain->is_loaded && domain->pages);
	require(domain->store == CHAOS_STORE_NOXS || domain->is_introduced);
	require(!*domain->copy_uuid || !strcmp(domain->copy_uuid, domain->uuid));
	snprintf(link, sizeof(link), RUN_FOLDER "/" FOLDER_NAMES "/%s", domain->name);
	require(*domain->name && !access(link, F_OK));
	for (const struct domain *other = xen.domains; other < xen.domains + DOMAINS_MAX; other++)
		require(other == domain || !other->exists || other->shutdown_code >= 0 ||
			strcmp(other->name, domain->name) != 0);
}

STAND_IN(domain_unpause);
int __wrap_domain_unpause(struct chaos_host *host UNUSED, uint32_t domid)
{
	struct domain *domain = domain_of(domid);

	require(domain->pauses);
	check_fit_to_run(domain);
	if (fault())
		return -1;
	domain->pauses--;
	domain->has_run = true;
	return 0;
}

STAND_IN(domain_resume);
int __wrap_domain_resume(struct chaos_host *host UNUSED, uint32_t domid)
{
	require(domain_of(domid)->shutdown_code == SHUTDOWN_suspend);
	if (fault())
		return -1;
	domain_of(domid)->shutdown_code = -1;
	return 0;
}

STAND_IN(domain_stop_logging_writes);
void __wrap_domain_stop_logging_writes(struct chaos_host *host UNUSED, uint32_t domid UNUSED)
{
}

STAND_IN(domain_soft_reset);
int __wrap_domain_soft_reset(struct chaos_host *host UNUSED, struct record_facts *facts,
			     uint64_t *store_gfn)
{
	struct domain *domain = domain_of(facts->domid);

	require(domain->shutdown_code == SHUTDOWN_soft_reset);
	if (fault())
		return -1;
	domain->pauses++;
	domain->shutdown_code = -1;
	domain->is_introduced = false;
	*store_gfn = 1;
	return 0;
}

STAND_IN(domain_destroy);
int __wrap_domain_destroy(struct chaos_host *host UNUSED, uint32_t domid)
{
	if (fault())
		return -1;
	xen.has_lost_a_run |= domain_of(domid)->has_run;
	domain_of(domid)->exists = false;
	return 0;
}

STAND_IN(ring_collect);
void __wrap_ring_collect(struct chaos_host *host UNUSED, const struct record_facts *guest UNUSED)
{
}

STAND_IN(core_dump);
int __wrap_core_dump(struct chaos_host *host UNUSED, const struct record *record,
		     struct chaos_error *error)
{
	require(domain_of(record->facts.domid)->shutdown_code >= 0);
	return fault_with(error);
}

STAND_IN(drain_await_grants);
bool __wrap_drain_await_grants(struct chaos_host *host UNUSED, uint32_t domid UNUSED)
{
	return !fault();
}

STAND_IN(drain_await_domain);
int __wrap_drain_await_domain(struct chaos_host *host UNUSED,
			      const struct record_facts *facts UNUSED, struct chaos_error *error)
{
	return fault_with(error);
}

/* This Xen has no snapshots. */
STAND_IN(snapshots_are_supported);
bool __wrap_snapshots_are_supported(struct chaos_host *host UNUSED)
{
	return false;
}
