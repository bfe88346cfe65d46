// SPDX-License-Identifier: BSD-2-Clause
#include "xen/transfer.h"

#include <xenctrl.h>

#include "xen/private.h"

int transfer_write(const struct outgoing *domain, struct chaos_error *error)
{
	if (cpu_policy_write(domain->host, domain->record->facts.domid, domain->stream, error))
		return -1;
	return domain->flavour.type == CONFIG_PVH ? pvh_write(domain, error) :
						    pv_write(domain, error);
}

int transfer_read(const struct incoming *domain, struct stream *stream, struct chaos_error *error)
{
	if (cpu_policy_read(domain->host, domain->facts->domid, stream, error))
		return -1;
	return domain->flavour->type == CONFIG_PVH ? pvh_read(domain, stream, error) :
						     pv_read(domain, stream, error);
}

int transfer_write_policy(struct chaos_host *host, uint32_t domid, struct stream *stream,
			  struct chaos_error *error)
{
	return cpu_policy_write(host, domid, stream, error);
}

int transfer_write_state(struct chaos_host *host, uint32_t domid, struct stream *stream,
			 struct chaos_error *error)
{
	return pvh_write_state(host, domid, stream, error);
}

int transfer_read_state(const struct incoming *domain, struct stream *stream,
			struct chaos_error *error)
{
	if (cpu_policy_read(domain->host, domain->facts->domid, stream, error) ||
	    stream_expect(stream, SAVE_STATE, error))
		return -1;
	return pvh_read_state(domain, stream, error);
}

int transfer_empty_rings(struct chaos_host *host, const struct record_facts *facts,
			 const struct loader *loader, struct chaos_error *error)
{
	if (xc_clear_domain_page(host->xen, facts->domid, loader->console_gfn) ||
	    (facts->store_port && xc_clear_domain_page(host->xen, facts->domid, loader->store_gfn)))
		return error_errno(error, "cannot empty the guest's rings");
	return 0;
}

int transfer_check_pvh(struct chaos_host *host, uint32_t domid, const char *done,
		       struct chaos_error *error)
{
	uint64_t owned, spare, promised;

	if (xc_domain_get_pod_target(host->xen, domid, &owned, &spare, &promised))
		return error_errno(error, "cannot ask Xen about the guest's memory");
	if (promised > spare)
		return error_unsupported(
			error,
			"the guest has not ballooned down from its maxmem to its memory, so "
			"it cannot be %s",
			done);
	return 0;
}
