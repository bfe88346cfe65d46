// SPDX-License-Identifier: BSD-2-Clause
#include "xen.h"

#include <errno.h>
#include <unistd.h>
#include <xenctrl.h>
#include <xenguest.h>

#include "memory.h"

/* This host has one leaf of features, and one MSR. */
#define HOST_FEATURES 0xffffU
#define HOST_MSR 0xce

/* Digests of what Xen was given. */
static uint64_t given_policy, given_context, given_stream;

static uint64_t digest(uint64_t before, const void *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		before = (before + ((const uint8_t *)bytes)[i] + 1) * 0x100000001b3;
	return before;
}

void xen_reset(void)
{
	given_policy = given_context = given_stream = 0;
}

STAND_IN(xc_set_domain_cpu_policy);
int __wrap_xc_set_domain_cpu_policy(xc_interface *xen UNUSED, uint32_t domid UNUSED,
				    uint32_t leaf_count, xen_cpuid_leaf_t *leaves,
				    uint32_t msr_count, xen_msr_entry_t *msrs,
				    uint32_t *bad_leaf UNUSED, uint32_t *bad_subleaf UNUSED,
				    uint32_t *bad_msr)
{
	given_policy = digest(digest(0, leaves, leaf_count * sizeof(*leaves)), msrs,
			      msr_count * sizeof(*msrs));
	for (uint32_t i = 0; i < msr_count; i++) {
		if (msrs[i].idx != HOST_MSR) {
			*bad_msr = msrs[i].idx;
			return -1;
		}
	}
	return fault();
}

STAND_IN(xc_cpu_policy_get_size);
int __wrap_xc_cpu_policy_get_size(xc_interface *xen UNUSED, uint32_t *leaves, uint32_t *msrs)
{
	*leaves = *msrs = 2;
	return fault();
}

STAND_IN(xc_cpu_policy_get_domain);
int __wrap_xc_cpu_policy_get_domain(xc_interface *xen UNUSED, uint32_t domid UNUSED,
				    xc_cpu_policy_t *policy UNUSED)
{
	return fault();
}

STAND_IN(xc_cpu_policy_serialise);
int __wrap_xc_cpu_policy_serialise(xc_interface *xen UNUSED, const xc_cpu_policy_t *policy UNUSED,
				   xen_cpuid_leaf_t *leaves, uint32_t *leaf_count,
				   xen_msr_entry_t *msrs, uint32_t *msr_count)
{
	*leaves = (xen_cpuid_leaf_t){ 1, XEN_CPUID_NO_SUBLEAF, .c = HOST_FEATURES,
				      .d = HOST_FEATURES };
	*msrs = (xen_msr_entry_t){ .idx = HOST_MSR };
	*leaf_count = *msr_count = 1;
	return fault();
}

STAND_IN(xc_domain_set_tsc_info);
int __wrap_xc_domain_set_tsc_info(xc_interface *xen UNUSED, uint32_t domid UNUSED,
				  uint32_t mode UNUSED, uint64_t elapsed_ns UNUSED,
				  uint32_t khz UNUSED, uint32_t incarnation UNUSED)
{
	return fault();
}

STAND_IN(xc_hvm_param_set);
int __wrap_xc_hvm_param_set(xc_interface *xen UNUSED, uint32_t domid UNUSED, uint32_t param UNUSED,
			    uint64_t value UNUSED)
{
	return fault();
}

STAND_IN(xc_domain_hvm_setcontext);
int __wrap_xc_domain_hvm_setcontext(xc_interface *xen UNUSED, uint32_t domid UNUSED,
				    uint8_t *context, uint32_t size)
{
	given_context = digest(0, context, size);
	return fault();
}

STAND_IN(xc_dom_gnttab_seed);
int __wrap_xc_dom_gnttab_seed(xc_interface *xen UNUSED, uint32_t domid UNUSED, bool is_hvm UNUSED,
			      xen_pfn_t console UNUSED, xen_pfn_t store UNUSED,
			      uint32_t console_domid UNUSED, uint32_t store_domid UNUSED)
{
	return fault();
}

STAND_IN(xc_domain_restore);
int __wrap_xc_domain_restore(xc_interface *xen UNUSED, int fd, uint32_t domid UNUSED,
			     unsigned int store_port UNUSED, unsigned long *store UNUSED,
			     uint32_t store_domid UNUSED, unsigned int console_port UNUSED,
			     unsigned long *console UNUSED, uint32_t console_domid UNUSED,
			     xc_stream_type_t type UNUSED,
			     struct restore_callbacks *callbacks UNUSED, int back UNUSED)
{
	uint8_t bytes[4096];
	ssize_t size;

	if (fault())
		return -1;
	while ((size = read(fd, bytes, sizeof(bytes))) > 0)
		given_stream = digest(given_stream, bytes, size);
	return 0;
}

static void check_policy(struct bytes payload)
{
	struct save_policy policy;
	xen_cpuid_leaf_t leaf;

	take(&payload, &policy, sizeof(policy));
	check(payload.size == policy.leaves * sizeof(leaf) + policy.msrs * sizeof(xen_msr_entry_t));
	check(given_policy == digest(0, payload.at, payload.size));
	for (uint32_t i = 0; i < policy.leaves; i++) {
		take(&payload, &leaf, sizeof(leaf));
		if (leaf.leaf == 1 && leaf.subleaf == XEN_CPUID_NO_SUBLEAF) {
			check(!((leaf.c | leaf.d) & ~HOST_FEATURES));
			break;
		}
	}
}

static void check_pvh(struct records *records, const struct shell *shell)
{
	struct save_state state;

	memory_check(records, shell->is_loaded ? shell->loader.store_gfn : 0);
	check(records->type == SAVE_STATE);
	take(&records->payload, &state, sizeof(state));
	check(records->payload.size && !state.zero);
	check(given_context == digest(0, records->payload.at, records->payload.size));
	check(shell->loader.store_gfn == state.params[0]);
	check(shell->loader.console_gfn == state.params[1]);
	records_next(records);
}

static void check_pv(struct records *records)
{
	uint64_t wanted = 0;

	for (; records->type == SAVE_LIBXC; records_next(records))
		wanted = digest(wanted, records->payload.at, records->payload.size);
	check(given_stream == wanted);
}

void xen_check(struct records *records, const struct shell *shell)
{
	check(records_next(records) == SAVE_CPU_POLICY);
	check_policy(records->payload);
	records_next(records);
	if (shell->flavour.type == CONFIG_PVH)
		check_pvh(records, shell);
	else
		check_pv(records);
	check(records->type == SAVE_END);
}
