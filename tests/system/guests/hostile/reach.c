// SPDX-License-Identifier: BSD-2-Clause
/* Asking Xen for what belongs to others. */
#include "hostile.h"

#include "core/console.h"
#include "core/event.h"
#include "core/platform.h"

/* More than Dom0 has in use in a test. */
#define GRANTS 1024
#define PORTS 256
#define CALLS 500

static bool is_own(domid_t owner, grant_ref_t ref)
{
	for_each_end(end)
		if (end->entry.backend == owner && end->entry.grant == ref)
			return true;
	return false;
}

/* Its own control pages are the control, in the first round: it counts those. */
uint32_t snoop(void)
{
	const domid_t owners[] = { 0, victim };
	static bool again;
	uint32_t own = 0;

	for (const domid_t *owner = owners; owner < owners + ARRAY_SIZE(owners); owner++) {
		for (grant_ref_t ref = 0; ref < GRANTS; ref++) {
			if (is_own(*owner, ref))
				own += !again && map_grant(*owner, ref);
			else if (map_grant(*owner, ref))
				console_line("BREACH: mapped grant %u of domain %u", ref, *owner);
		}
		for (evtchn_port_t port = 0; port < PORTS; port++)
			if (event_bind(*owner, port))
				console_line("BREACH: bound port %u of domain %u", port, *owner);
	}
	again = true;
	return own;
}

/* Counts the calls that Xen refused. */
uint32_t abuse_hypercall(void)
{
	static struct noxs_op_read argument __noinit;
	const domid_t domains[] = { 0, victim, device_page->domid, DOMID_SELF, DOMID_XEN, 32751 };
	const uintptr_t addresses[] = { (uintptr_t)&argument,
					(uintptr_t)&argument,
					(uintptr_t)device_page,
					(uintptr_t)device_page - 4,
					1UL << 40,
					1UL << 63,
					UINT64_MAX - 3 };
	uint32_t refused = 0;

	for (int i = 0; i < CALLS; i++) {
		uintptr_t op = roll(4) ? roll(NOXS_OP_TAKE_ENDED + 2) : roll(UINT32_MAX);
		uintptr_t address = PICK(addresses);
		domid_t domid = PICK(domains);
		bool is_self = domid == DOMID_SELF || domid == device_page->domid;
		long result;

		fill_at_random(&argument, sizeof(struct noxs_op_ended));
		if (roll(2))
			memset(argument.zero, 0, sizeof(argument.zero));
		argument.domid = domid;
		result = hypercall(NOXS_HYPERCALL, op, address, roll(UINT32_MAX), 0);
		refused += result < 0;
		if (result >= 0 && (op > NOXS_OP_MAP || (op == NOXS_OP_READ && !is_self &&
							 address == (uintptr_t)&argument)))
			console_line("BREACH: operation %lu on domain %u", op, domid);
	}
	return refused;
}
