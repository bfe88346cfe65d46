// SPDX-License-Identifier: BSD-2-Clause
/* Dom0's kernel modules. */
#include <sys/utsname.h>

#include "api/doctor/doctor.h"
#include "base/module.h"
#include "base/sysfs.h"

/* Written by debian/dkms/backends. */
#define FAILED_BUILD_LOG "/var/lib/chaos-dkms/failed-%s.log"

void doctor_check_module(struct checkup *checkup, const char *module, const char *users,
			 const char *install)
{
	if (module_is_loaded(module))
		ok(checkup, module, "the module is loaded");
	else if (module_is_installed(NULL, module))
		note(checkup, module, formatted("modprobe %s", module),
		     "the module is not loaded yet, and %s need it", users);
	else
		fault(checkup, module, install, "the module is not installed, and %s need it",
		      users);
}

void doctor_report_no_modules(struct checkup *checkup, const char *subject, const char *release,
			      bool is_fault)
{
	struct utsname kernel = { 0 };

	uname(&kernel);
	release = release ?: kernel.release;
	if (sysfs_exists(FAILED_BUILD_LOG, release))
		fault_or_note(
			checkup, is_fault, subject,
			"upgrade chaos, or boot a kernel that \"dkms status chaos\" lists",
			"the noxs modules failed to build for Linux %s: see " FAILED_BUILD_LOG,
			release, release);
	else
		fault_or_note(checkup, is_fault, subject,
			      formatted("apt install chaos-dkms linux-headers-%.64s, "
					"and the linux-source of that version",
					release),
			      "Linux %s has no noxs modules", release);
}
