// SPDX-License-Identifier: BSD-2-Clause
/* Whether this process can reach Xen at all. */
#include <unistd.h>
#include <xen/features.h>

#include "api/doctor/doctor.h"
#include "base/sysfs.h"
#include "state/folders.h"
#include "xen/machine.h"

void doctor_check_dom0(struct checkup *checkup)
{
	uint64_t features;

	if (!sysfs_number(&features, 16, "/sys/hypervisor/properties/features")) {
		fault(checkup, "xen", "apt install xen-system-amd64, then reboot into Xen",
		      "this machine is not running on Xen");
	} else if (!(features & 1U << XENFEAT_dom0)) {
		fault(checkup, "xen", "run chaos in the host's Dom0",
		      "this machine is a guest of Xen, and not its Dom0");
	} else {
		ok(checkup, "xen", "this machine is a Xen Dom0");
		checkup->found |= FOUND_DOM0;
	}
}

void doctor_check_root(struct checkup *checkup)
{
	if (geteuid())
		fault(checkup, "root", "sudo chaos doctor", "managing Xen guests needs root");
	else
		checkup->found |= FOUND_ROOT;
}

static bool check_device(struct checkup *checkup, const char *module, const char *path)
{
	bool exists = !access(path, F_OK);

	if (exists)
		ok(checkup, module, "%s is there", path);
	else
		fault(checkup, module, formatted("modprobe %s", module), "there is no %s", path);
	return exists;
}

void doctor_check_drivers(struct checkup *checkup)
{
	check_device(checkup, "xen-evtchn", "/dev/xen/evtchn");
	if (check_device(checkup, "xen-privcmd", "/dev/xen/privcmd"))
		checkup->found |= FOUND_PRIVCMD;
}

static bool check_machine(struct checkup *checkup, struct chaos_host *host)
{
	int version = machine_version(host);
	struct machine machine;

	if (machine_read(host, &machine)) {
		fault(checkup, "libraries", "reboot into the Xen that chaos was built for",
		      "Xen %d.%d does not answer chaos's libxenctrl: %m", version >> 16,
		      version & 0xffff);
		return false;
	}
	if (machine.runs_pvh)
		ok(checkup, "pvh", "PVH guests can run");
	else
		note(checkup, "pvh", "turn on VT-x or AMD-V in the firmware, or use type = \"pv\"",
		     "Xen has no hardware virtualization with nested paging, so only PV guests run");
	return true;
}

void doctor_check_host(struct checkup *checkup)
{
	struct chaos_error error;

	checkup->host = chaos_host_open(&error);
	if (!checkup->host)
		fault(checkup, "state", "let root write " RUN_FOLDER " and " LOG_FOLDER, "%s",
		      error.message);
	else if (check_machine(checkup, checkup->host))
		checkup->found |= FOUND_HOST;
}
