// SPDX-License-Identifier: BSD-2-Clause
#include <xenctrl.h>
#include <xenguest.h>
#include <xen/hvm/params.h>

#include "xen/private.h"

/* In the order of save_state's params. */
enum {
	PVH_STORE_FRAME,
	PVH_CONSOLE_FRAME
};
static const uint32_t params[] = { HVM_PARAM_STORE_PFN, HVM_PARAM_CONSOLE_PFN, HVM_PARAM_IDENT_PT,
				   HVM_PARAM_VM86_TSS_SIZED, HVM_PARAM_X87_FIP_WIDTH };

_Static_assert(sizeof(((struct save_state *)0)->params) == COUNT_OF(params) * sizeof(uint64_t),
	       "the save format");

int pvh_write_state(struct chaos_host *host, uint32_t domid, struct stream *stream,
		    struct chaos_error *error)
{
	struct save_state state = { 0 };
	int size = xc_domain_hvm_getcontext(host->xen, domid, NULL, 0);
	cleanup_free uint8_t *context = size > 0 ? allocate(size, NULL) : NULL;
	bool failed = !context ||
		      xc_domain_get_tsc_info(host->xen, domid, &state.tsc_mode, &state.elapsed_ns,
					     &state.tsc_khz, &state.incarnation);

	for (size_t i = 0; !failed && i < COUNT_OF(params); i++)
		failed = xc_hvm_param_get(host->xen, domid, params[i], &state.params[i]);
	size = failed ? -1 : xc_domain_hvm_getcontext(host->xen, domid, context, size);
	if (size < 0)
		return error_errno(error, "cannot read the state of the guest's vCPUs");
	return stream_put(stream, SAVE_STATE, &state, sizeof(state), context, size, error);
}

static int set_params(struct chaos_host *host, const struct record_facts *facts,
		      const struct save_state *state)
{
	for (size_t i = 0; i < COUNT_OF(params); i++)
		if (state->params[i] &&
		    xc_hvm_param_set(host->xen, facts->domid, params[i], state->params[i]))
			return -1;
	if (xc_hvm_param_set(host->xen, facts->domid, HVM_PARAM_STORE_EVTCHN, facts->store_port))
		return -1;
	return xc_hvm_param_set(host->xen, facts->domid, HVM_PARAM_CONSOLE_EVTCHN,
				facts->console_port);
}

int pvh_read_state(const struct incoming *domain, const struct stream *stream,
		   struct chaos_error *error)
{
	const struct record_facts *facts = domain->facts;
	struct chaos_host *host = domain->host;
	struct save_state *state = stream->payload;
	struct loader *loader = domain->loader;

	if (stream->length <= sizeof(*state) || state->zero)
		return stream_refuse(stream, error);
	if (domain->is_loaded && (loader->store_gfn != state->params[PVH_STORE_FRAME] ||
				  loader->console_gfn != state->params[PVH_CONSOLE_FRAME]))
		return error_unsupported(
			error, "the guest's rings are not where the pool's shells have them "
			       "(remove the pool)");
	loader->store_gfn = state->params[PVH_STORE_FRAME];
	loader->console_gfn = state->params[PVH_CONSOLE_FRAME];
	if (xc_domain_set_tsc_info(host->xen, facts->domid, state->tsc_mode, state->elapsed_ns,
				   state->tsc_khz, state->incarnation) ||
	    set_params(host, facts, state) ||
	    xc_domain_hvm_setcontext(host->xen, facts->domid, (uint8_t *)(state + 1),
				     stream->length - sizeof(*state)))
		return error_errno(error, "Xen refuses the state of the guest's vCPUs");
	if (facts->store_port && !domain->is_loaded &&
	    xc_dom_gnttab_seed(host->xen, facts->domid, true, loader->console_gfn,
			       loader->store_gfn, 0, 0))
		return error_errno(error, "cannot grant the guest's rings");
	return 0;
}
