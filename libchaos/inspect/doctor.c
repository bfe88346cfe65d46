// SPDX-License-Identifier: BSD-2-Clause
/* The checks of a host, from the hypervisor up. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>
#include <xencall.h>

#include "host.h"
#include "inspect/density.h"
#include "inspect/findings.h"
#include "inspect/sysfs.h"
#include "noxs_domain.h"
#include "noxs_ioctl.h"
#include "state/folders.h"
#include "xenstore/connection.h"

#include <xen/features.h>

#define ok(findings, subject, ...) \
	findings_add(findings, CHAOS_VERDICT_OK, subject, NULL, __VA_ARGS__)
#define note(findings, ...) findings_add(findings, CHAOS_VERDICT_NOTE, __VA_ARGS__)
#define fault(findings, ...) findings_add(findings, CHAOS_VERDICT_FAULT, __VA_ARGS__)

#define INSTALL_XEN "apt install xen-system-amd64, then reboot into Xen"
#define INSTALL_KERNEL "apt install --reinstall linux-image-$(uname -r)"
#define LOAD_NOXS "modprobe noxs && systemctl restart chaosd"
#define INSTALL_NOXS "apt install linux-headers-$(uname -r) chaos-dkms"

static bool check_dom0(struct findings *findings)
{
	uint64_t features;

	if (!sysfs_number(&features, 16, "/sys/hypervisor/properties/features")) {
		fault(findings, "xen", INSTALL_XEN, "this machine is not running on Xen");
		return false;
	}
	if (!(features & 1U << XENFEAT_dom0)) {
		fault(findings, "xen", "run chaos in the host's Dom0",
		      "this machine is a guest of Xen, and not its Dom0");
		return false;
	}
	ok(findings, "xen", "this machine is a Xen Dom0");
	return true;
}

static bool check_root(struct findings *findings)
{
	if (geteuid())
		fault(findings, "root", "sudo chaos doctor", "managing Xen guests needs root");
	return !geteuid();
}

static bool check_device(struct findings *findings, const char *module, const char *path)
{
	bool exists = !access(path, F_OK);
	char remedy[64];

	snprintf(remedy, sizeof(remedy), "modprobe %s", module);
	if (exists)
		ok(findings, module, "%s is there", path);
	else
		fault(findings, module, remedy, "there is no %s", path);
	return exists;
}

static bool module_is_installed(const char *module)
{
	char path[256], needle[64], *line = NULL;
	struct utsname kernel = { 0 };
	bool found = false;
	size_t size = 0;
	FILE *list;

	uname(&kernel);
	snprintf(path, sizeof(path), "/lib/modules/%s/modules.dep", kernel.release);
	snprintf(needle, sizeof(needle), "/%s.ko", module);
	list = fopen(path, "re");
	if (!list)
		return false;
	while (!found && getline(&line, &size, list) > 0)
		found = strstr(line, needle);
	free(line);
	fclose(list);
	return found;
}

/* For a module that the kernel or udev loads when it is first needed. */
static void check_module(struct findings *findings, const char *module, const char *users,
			 const char *install)
{
	char name[32], remedy[64];

	snprintf(name, sizeof(name), "%s", module);
	for (char *dash = name; (dash = strchr(dash, '-'));)
		*dash = '_';
	snprintf(remedy, sizeof(remedy), "modprobe %s", module);
	if (sysfs_exists("/sys/module/%s", name))
		ok(findings, module, "the module is loaded");
	else if (module_is_installed(module))
		note(findings, module, remedy, "the module is not loaded yet, and %s need it",
		     users);
	else
		fault(findings, module, install, "the module is not installed, and %s need it",
		      users);
}

static bool check_machine(struct findings *findings, struct chaos_host *host)
{
	const uint32_t pvh = XEN_SYSCTL_PHYSCAP_hvm | XEN_SYSCTL_PHYSCAP_hap;
	int version = xc_version(host->xen, XENVER_version, NULL);
	xc_physinfo_t machine = { 0 };

	if (xc_physinfo(host->xen, &machine)) {
		fault(findings, "libraries", "reboot into the Xen that chaos was built for",
		      "Xen %d.%d does not answer chaos's libxenctrl: %m", version >> 16,
		      version & 0xffff);
		return false;
	}
	if ((machine.capabilities & pvh) == pvh)
		ok(findings, "pvh", "PVH guests can run");
	else
		note(findings, "pvh", "turn on VT-x or AMD-V in the firmware, or use type = \"pv\"",
		     "Xen has no hardware virtualization with nested paging, so only PV guests run");
	return true;
}

/* A host needs one of the two stores, so the lack of one is a fault only without the other. */
static void check_noxs(struct findings *findings, struct chaos_host *host, bool has_xenstore)
{
	xencall_handle *calls = xc_interface_xcall_handle(host->xen);

	if (xencall2(calls, NOXS_HYPERCALL, NOXS_OP_VERSION, 0) < NOXS_VERSION) {
		note(findings, "noxs",
		     "apt install chaos-hypervisor chaos-dkms, then reboot into it",
		     "this is a stock hypervisor, so every guest uses XenStore");
	} else if (host->noxs < 0) {
		findings_add(findings, has_xenstore ? CHAOS_VERDICT_NOTE : CHAOS_VERDICT_FAULT,
			     "noxs", module_is_installed("noxs") ? LOAD_NOXS : INSTALL_NOXS,
			     "Xen has the noxs patches, but the module is not loaded");
	} else {
		ok(findings, "noxs", "Xen has the patches, and the module is loaded");
		check_module(findings, "noxs-netback", "noxs guests' vifs", INSTALL_NOXS);
		check_module(findings, "noxs-blkback", "noxs guests' disks", INSTALL_NOXS);
	}
}

static void check_xenstore(struct findings *findings, bool has_xenstore, bool has_noxs)
{
	uint64_t stall_ms;

	if (!has_xenstore) {
		findings_add(findings, has_noxs ? CHAOS_VERDICT_NOTE : CHAOS_VERDICT_FAULT,
			     "xenstored", "systemctl start xen",
			     "it is not running, and guests without noxs need it");
		return;
	}
	ok(findings, "xenstored", "it is running");
	check_module(findings, "xen-netback", "XenStore guests' vifs", INSTALL_KERNEL);
	check_module(findings, "xen-blkback", "XenStore guests' disks", INSTALL_KERNEL);
	if (sysfs_number(&stall_ms, 10,
			 "/sys/module/xen_netback/parameters/rx_stall_timeout_msecs") &&
	    stall_ms)
		note(findings, "rx-stall",
		     "echo options xen-netback rx_stall_timeout_msecs=0 "
		     ">/etc/modprobe.d/xen-netback.conf, then reboot",
		     "xen-netback looks for stalls, which now and then leaves a new vif deaf");
}

int chaos_host_has_daemon(const struct chaos_host *host)
{
	return daemon_is_running(host->run, "chaosd");
}

static void check_daemons(struct findings *findings, const struct chaos_host *host)
{
	if (daemon_is_running(host->run, "xendevd"))
		ok(findings, "xendevd", "it is running");
	else
		fault(findings, "xendevd", "systemctl enable --now xendevd",
		      "it is not running, and vifs and disks need it");
	if (chaos_host_has_daemon(host))
		ok(findings, "chaosd", "it is running");
	else
		note(findings, "chaosd", "systemctl enable --now chaosd",
		     "it is not running, and pools, restarts and whole console logs need it");
}

/* It may be a bridge of Open vSwitch, which sysfs does not mark. */
static void check_bridge(struct findings *findings)
{
	if (sysfs_exists("/sys/class/net/xenbr0"))
		ok(findings, "bridge", "xenbr0 is there");
	else
		note(findings, "bridge", "systemctl enable --now chaos-bridge, or make your own",
		     "there is no xenbr0, so each vif must name its bridge or be routed");
}

static void check_host(struct findings *findings)
{
	struct chaos_error error;
	struct chaos_host *host = chaos_host_open(&error);

	if (!host) {
		fault(findings, "state", "let root write " RUN_FOLDER " and " LOG_FOLDER, "%s",
		      error.message);
		return;
	}
	if (check_machine(findings, host)) {
		bool has_xenstore = !xenstore_check(host, NULL);

		check_noxs(findings, host, has_xenstore);
		check_xenstore(findings, has_xenstore, host->noxs >= 0);
		check_daemons(findings, host);
		check_module(findings, "loop", "disks that are files", INSTALL_KERNEL);
		check_bridge(findings);
		density_check(findings, host);
	}
	chaos_host_close(host);
}

struct chaos_finding **chaos_finding_list(struct chaos_error *error)
{
	struct findings findings = { 0 };
	bool is_dom0 = check_dom0(&findings), is_root = check_root(&findings);

	if (is_dom0 && is_root) {
		check_device(&findings, "xen-evtchn", "/dev/xen/evtchn");
		if (check_device(&findings, "xen-privcmd", "/dev/xen/privcmd"))
			check_host(&findings);
	}
	return findings_finish(&findings, error);
}
