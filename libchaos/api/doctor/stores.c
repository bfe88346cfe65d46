// SPDX-License-Identifier: BSD-2-Clause
/* noxs and XenStore. A host needs one, so the lack of one is a fault only without the other. */
#include "api/doctor/doctor.h"
#include "base/module.h"
#include "base/sysfs.h"
#include "store/xenstore/xenstore.h"
#include "xen/machine.h"

#define INSTALL_NOXS "apt install linux-headers-$(uname -r) chaos-dkms"

static void check_noxs(struct checkup *checkup, bool is_needed)
{
	if (!machine_has_noxs(checkup->host)) {
		note(checkup, "noxs",
		     "apt install chaos-hypervisor chaos-dkms, then reboot into it",
		     "this is a stock hypervisor, so every guest uses XenStore");
	} else if (checkup->host->noxs >= 0) {
		ok(checkup, "noxs", "Xen has the patches, and the module is loaded");
		doctor_check_module(checkup, "noxs-netback", "noxs guests' vifs", INSTALL_NOXS);
		doctor_check_module(checkup, "noxs-blkback", "noxs guests' disks", INSTALL_NOXS);
	} else if (module_is_installed(NULL, "noxs")) {
		fault_or_note(checkup, is_needed, "noxs",
			      "modprobe noxs && systemctl restart chaosd",
			      "Xen has the noxs patches, but the module is not loaded");
	} else {
		doctor_report_no_modules(checkup, "noxs", NULL, is_needed);
	}
}

static void check_xenstored(struct checkup *checkup, bool is_running, bool is_needed)
{
	char value[8];

	if (!is_running)
		fault_or_note(checkup, is_needed, "xenstored", "systemctl start xen",
			      "it is not running, and guests without noxs need it");
	else if (xenstore_read(checkup->host->xenstore, XENSTORE_KERNEL_GREETING, value,
			       sizeof(value)))
		ok(checkup, "xenstored", "it is running");
	else if (errno == ENOENT)
		fault(checkup, "xenstored", "reboot the host",
		      "it has restarted since Dom0's kernel set its watches, so XenStore guests get "
		      "no vifs or disks");
	else
		fault(checkup, "xenstored", "reboot the host, if it stays so",
		      "it does not answer");
}

void doctor_check_stores(struct checkup *checkup)
{
	bool has_xenstore = !xenstore_connect(checkup->host->xenstore) || errno != ECONNREFUSED;

	check_noxs(checkup, !has_xenstore);
	check_xenstored(checkup, has_xenstore, checkup->host->noxs < 0);
	if (has_xenstore)
		checkup->found |= FOUND_XENSTORE;
}

void doctor_check_xenbus(struct checkup *checkup)
{
	uint64_t stall_ms;

	doctor_check_module(checkup, "xen-netback", "XenStore guests' vifs", INSTALL_KERNEL);
	doctor_check_module(checkup, "xen-blkback", "XenStore guests' disks", INSTALL_KERNEL);
	if (sysfs_number(&stall_ms, 10,
			 "/sys/module/xen_netback/parameters/rx_stall_timeout_msecs") &&
	    stall_ms)
		note(checkup, "rx-stall",
		     "echo options xen-netback rx_stall_timeout_msecs=0 "
		     ">/etc/modprobe.d/xen-netback.conf, then reboot",
		     "xen-netback looks for stalls, which now and then leaves a new vif deaf");
}
