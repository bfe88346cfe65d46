// SPDX-License-Identifier: BSD-2-Clause
/* The checks of a host, from the hypervisor up. */
#include "api/doctor/doctor.h"

static const struct check {
	void (*run)(struct checkup *checkup);
	unsigned int needs;
} checks[] = {
	{ doctor_check_dom0, 0 },
	{ doctor_check_root, 0 },
	{ doctor_check_drivers, FOUND_DOM0 | FOUND_ROOT },
	{ doctor_check_host, FOUND_PRIVCMD },
	{ doctor_check_stores, FOUND_HOST },
	{ doctor_check_xenbus, FOUND_XENSTORE },
	{ doctor_check_daemons, FOUND_HOST },
	{ doctor_check_loop, FOUND_HOST },
	{ doctor_check_bridge, FOUND_HOST },
	{ doctor_check_networks, FOUND_HOST },
	{ doctor_check_vifs, FOUND_HOST },
	{ doctor_check_memory, FOUND_HOST },
	{ doctor_check_space, FOUND_HOST },
	{ doctor_check_density, FOUND_HOST },
	{ doctor_check_next_boot, FOUND_ROOT },
};

struct chaos_finding **chaos_finding_list(struct chaos_error *error)
{
	struct checkup checkup = { 0 };

	for (const struct check *check = checks; check < checks + COUNT_OF(checks); check++)
		if ((checkup.found & check->needs) == check->needs)
			check->run(&checkup);
	chaos_host_close(checkup.host);
	if (!checkup.is_short)
		return checkup.findings.items;
	chaos_finding_list_free(checkup.findings.items);
	error_no_memory(error);
	return NULL;
}
