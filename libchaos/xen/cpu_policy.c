// SPDX-License-Identifier: BSD-2-Clause
/* The CPU features that a guest has seen, and may be using. */
#include <string.h>
#include <xenctrl.h>
#include <xenguest.h>
#include <xen/arch-x86/cpufeatureset.h>

#include "xen/private.h"

#define ALL UINT32_MAX
#define FEATURE(name) (1U << XEN_X86_FEATURE_##name % 32)

/*
 * The bits that stand for instructions and their state. Three registers mix those with hints and
 * with mitigations, which come and go with microcode and with Xen's options.
 */
static const xen_cpuid_leaf_t instructions[] = {
	{ 0x1, XEN_CPUID_NO_SUBLEAF, .c = ALL, .d = ALL },
	{ 0x7, 0, .b = ALL, .c = ALL,
	  .d = FEATURE(AVX512_4VNNIW) | FEATURE(AVX512_4FMAPS) | FEATURE(UINTR) |
	       FEATURE(AVX512_VP2INTERSECT) | FEATURE(SERIALIZE) | FEATURE(TSXLDTRK) |
	       FEATURE(PCONFIG) | FEATURE(ARCH_LBR) | FEATURE(CET_IBT) | FEATURE(AMX_BF16) |
	       FEATURE(AVX512_FP16) | FEATURE(AMX_TILE) | FEATURE(AMX_INT8) },
	{ 0x7, 1, .a = ALL, .d = ~FEATURE(CET_SSS) },
	{ 0xd, 0, .a = ALL, .d = ALL },
	{ 0xd, 1, .a = ALL },
	{ 0x80000001, XEN_CPUID_NO_SUBLEAF, .c = ALL, .d = ALL },
	{ 0x80000008, XEN_CPUID_NO_SUBLEAF, .b = FEATURE(CLZERO) | FEATURE(WBNOINVD) },
};

static xen_cpuid_leaf_t *leaves_of(struct save_policy *policy)
{
	return (xen_cpuid_leaf_t *)(policy + 1);
}

static xen_msr_entry_t *msrs_of(struct save_policy *policy)
{
	return (xen_msr_entry_t *)(leaves_of(policy) + policy->leaves);
}

static size_t size_of(const struct save_policy *policy)
{
	return sizeof(*policy) + policy->leaves * sizeof(xen_cpuid_leaf_t) +
	       policy->msrs * sizeof(xen_msr_entry_t);
}

/* As the record has it. The caller frees it. */
static struct save_policy *policy_of(xc_interface *xen, uint32_t domid, struct chaos_error *error)
{
	xc_cpu_policy_t *theirs = xc_cpu_policy_init();
	struct save_policy most, *policy = NULL;
	xen_msr_entry_t *msrs = NULL;

	if (theirs && !xc_cpu_policy_get_size(xen, &most.leaves, &most.msrs) &&
	    !xc_cpu_policy_get_domain(xen, domid, theirs))
		policy = allocate(size_of(&most), NULL);
	if (policy) {
		*policy = most;
		msrs = msrs_of(policy);
	}
	if (policy && !xc_cpu_policy_serialise(xen, theirs, leaves_of(policy), &policy->leaves,
					       msrs, &policy->msrs)) {
		/* There may be fewer leaves than there was room for. */
		memmove(msrs_of(policy), msrs, policy->msrs * sizeof(*msrs));
	} else {
		error_errno(error, "cannot read the guest's CPU features");
		free(policy);
		policy = NULL;
	}
	xc_cpu_policy_destroy(theirs);
	return policy;
}

int cpu_policy_write(struct chaos_host *host, uint32_t domid, struct stream *stream,
		     struct chaos_error *error)
{
	cleanup_free struct save_policy *policy = policy_of(host->xen, domid, error);

	return policy ? stream_put(stream, SAVE_CPU_POLICY, policy, size_of(policy), NULL, 0,
				   error) :
			-1;
}

static xen_cpuid_leaf_t find_leaf(struct save_policy *policy, const xen_cpuid_leaf_t *which)
{
	for (uint32_t i = 0; i < policy->leaves; i++)
		if (leaves_of(policy)[i].leaf == which->leaf &&
		    leaves_of(policy)[i].subleaf == which->subleaf)
			return leaves_of(policy)[i];
	return (xen_cpuid_leaf_t){ 0 };
}

static int lacks(const char *what, uint32_t number, struct chaos_error *error)
{
	return error_unavailable(error, "this host lacks CPU features that the guest had (%s %#x)",
				 what, number);
}

/* Xen drops in silence the features that it cannot give. */
static int check_kept(xc_interface *xen, uint32_t domid, struct save_policy *saved,
		      struct chaos_error *error)
{
	cleanup_free struct save_policy *given = policy_of(xen, domid, error);

	for (size_t i = 0; given && i < COUNT_OF(instructions); i++) {
		const xen_cpuid_leaf_t *mask = &instructions[i];
		xen_cpuid_leaf_t had = find_leaf(saved, mask), has = find_leaf(given, mask);

		if ((had.a & ~has.a & mask->a) || (had.b & ~has.b & mask->b) ||
		    (had.c & ~has.c & mask->c) || (had.d & ~has.d & mask->d))
			return lacks("CPUID leaf", mask->leaf, error);
	}
	return given ? 0 : -1;
}

int cpu_policy_read(struct chaos_host *host, uint32_t domid, struct stream *stream,
		    struct chaos_error *error)
{
	uint32_t leaf = UINT32_MAX, subleaf = UINT32_MAX, msr = UINT32_MAX;
	struct save_policy *policy;

	if (stream_get(stream, error))
		return -1;
	policy = stream->payload;
	if (stream->type != SAVE_CPU_POLICY || stream->length < sizeof(*policy) ||
	    stream->length != size_of(policy))
		return stream_refuse(stream, error);
	if (!xc_set_domain_cpu_policy(host->xen, domid, policy->leaves, leaves_of(policy),
				      policy->msrs, msrs_of(policy), &leaf, &subleaf, &msr))
		return check_kept(host->xen, domid, policy, error);
	return msr == UINT32_MAX ? lacks("CPUID leaf", leaf, error) : lacks("MSR", msr, error);
}
