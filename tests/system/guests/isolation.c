// SPDX-License-Identifier: BSD-2-Clause
/* It would be wrong if a guest could change a device page, or learn of another domain's. */
#include "isolation.h"

#include <xen/errno.h>

#include "core/console.h"

#define ABSENT_DOMAIN (DOMID_FIRST_RESERVED - 1)
#define UNKNOWN_OPERATION 1000
#define UNMAPPED_ADDRESS ((void *)(1UL << 40))
#define NON_CANONICAL_ADDRESS ((void *)(1UL << 63))
#define FILLER 0xa5

static struct noxs_device_page original __noinit;
static struct noxs_op_read reading __noinit;

void isolation_report(const char *name, bool passed)
{
	console_line("%s %s", passed ? "ok" : "FAILED", name);
}

static long noxs(unsigned int op, void *argument)
{
	return hypercall_op(NOXS_HYPERCALL, op, argument);
}

static long read_page(domid_t domid)
{
	memset(&reading, FILLER, sizeof(reading));
	memset(reading.zero, 0, sizeof(reading.zero));
	reading.domid = domid;
	return noxs(NOXS_OP_READ, &reading);
}

bool isolation_is_intact(const struct noxs_device_page *mapping)
{
	return !read_page(DOMID_SELF) && !memcmp(&reading.page, &original, sizeof(original)) &&
	       !memcmp(mapping, &original, sizeof(original));
}

static bool read_is_refused(domid_t domid)
{
	const uint8_t *bytes = (const uint8_t *)&reading.page;

	if (read_page(domid) != -XEN_EPERM)
		return false;
	for (size_t i = 0; i < sizeof(reading.page); i++)
		if (bytes[i] != FILLER)
			return false;
	return true;
}

/* The control domain could add the first of these devices, and remove the second. */
static bool add_is_refused(domid_t domid)
{
	struct noxs_op_device op = { .domid = domid, .device = { NOXS_DEVICE_VIF, .id = 99 } };

	return noxs(NOXS_OP_ADD, &op) == -XEN_EPERM;
}

static bool remove_is_refused(domid_t domid)
{
	struct noxs_op_device op = { .domid = domid, .device = { NOXS_DEVICE_SYSCTL } };

	return noxs(NOXS_OP_REMOVE, &op) == -XEN_EPERM;
}

static bool bad_pointers_fault(unsigned int op)
{
	return noxs(op, UNMAPPED_ADDRESS) == -XEN_EFAULT &&
	       noxs(op, NON_CANONICAL_ADDRESS) == -XEN_EFAULT;
}

static void check_permissions(domid_t self, domid_t other)
{
	struct noxs_op_ended ended = { 0 };

	isolation_report("read-other", read_is_refused(other));
	isolation_report("read-dom0", read_is_refused(0));
	isolation_report("read-absent", read_is_refused(ABSENT_DOMAIN));
	isolation_report("add-self", add_is_refused(self) && add_is_refused(DOMID_SELF));
	isolation_report("add-other", add_is_refused(other));
	isolation_report("remove-self", remove_is_refused(self) && remove_is_refused(DOMID_SELF));
	isolation_report("remove-other", remove_is_refused(other));
	isolation_report("take-ended", noxs(NOXS_OP_TAKE_ENDED, &ended) == -XEN_EPERM);
}

void isolation_check(uint32_t other)
{
	const struct noxs_device_page *mapping = platform_map_device_page();

	if (!mapping || read_page(DOMID_SELF)) {
		isolation_report("hypercall", false);
	} else {
		original = reading.page;
		isolation_report("map-equals-read",
				 original.magic == NOXS_PAGE_MAGIC && isolation_is_intact(mapping));
		platform_check_mapping(mapping);
		check_permissions(original.domid, other);
		isolation_report("bad-pointer", bad_pointers_fault(NOXS_OP_READ) &&
							bad_pointers_fault(NOXS_OP_MAP));
		isolation_report("unknown-op", noxs(UNKNOWN_OPERATION, NULL) == -XEN_EOPNOTSUPP);
		isolation_report("still-intact", isolation_is_intact(mapping));
	}
	console_line("isolation done");
}
