// SPDX-License-Identifier: BSD-2-Clause
/* What the next boot will run. */
#include <string.h>

#include "api/doctor/doctor.h"
#include "base/module.h"
#include "base/sysfs.h"

#define GRUB_FOLDER "/boot/grub"
#define XEN_SETTINGS "/etc/default/grub.d/xen.cfg"
#define NOXS_XEN "xen-4.20-noxs-amd64.gz"
#define KERNEL_PREFIX "vmlinuz-"
#define SECURE_BOOT "/sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c"
#define CHOOSE_XEN "update-grub, and see that no GRUB_DEFAULT or saved entry chooses another"

/* Four bytes of attributes come before the value. */
static bool has_secure_boot(void)
{
	cleanup_stdio FILE *variable = fopen_path(SECURE_BOOT);
	char bytes[5];

	return variable && fread(bytes, sizeof(bytes), 1, variable) && bytes[4] == 1;
}

static bool has_all_modules(const char *release)
{
	return module_is_installed(release, "noxs") &&
	       module_is_installed(release, "noxs-netback") &&
	       module_is_installed(release, "noxs-blkback");
}

/* A guest that was saved on noxs can be restored only on noxs. */
static bool runs_noxs(const struct checkup *checkup)
{
	return checkup->host && checkup->host->noxs >= 0;
}

static void check_hypervisor(struct checkup *checkup, const struct grub_entry *entry)
{
	bool is_noxs = !strcmp(entry->xen, NOXS_XEN);

	if (!sysfs_exists("/boot/%s", entry->xen) || !sysfs_exists("/boot/%s", entry->kernel))
		fault(checkup, "next-boot", "update-grub",
		      "GRUB boots %s with %s, and /boot does not have both", entry->xen,
		      entry->kernel);
	else if (is_noxs && has_secure_boot())
		fault(checkup, "next-boot", "turn Secure Boot off",
		      "Secure Boot will refuse %s, which is not signed", entry->xen);
	else if (!is_noxs && sysfs_exists("/boot/" NOXS_XEN))
		fault_or_note(checkup, runs_noxs(checkup), "next-boot", CHOOSE_XEN,
			      "GRUB boots %s, and not " NOXS_XEN, entry->xen);
	else if (!is_noxs && runs_noxs(checkup))
		note(checkup, "next-boot", "apt install chaos-hypervisor, or save no guest",
		     "GRUB boots %s. Without the patches it cannot restore a noxs guest",
		     entry->xen);
	else
		ok(checkup, "next-boot", "GRUB boots %s with %s", entry->xen, entry->kernel);
}

static void check_modules(struct checkup *checkup, const struct grub_entry *entry)
{
	const char *release = entry->kernel + strlen(KERNEL_PREFIX);

	if (strcmp(entry->xen, NOXS_XEN) != 0 ||
	    strncmp(entry->kernel, KERNEL_PREFIX, strlen(KERNEL_PREFIX)) != 0)
		return;
	if (has_all_modules(release))
		ok(checkup, "next-modules", "Linux %s has the noxs modules", release);
	else
		doctor_report_no_modules(checkup, "next-modules", release, true);
}

static void check_options(struct checkup *checkup, const struct grub_entry *entry)
{
	const char *size = strstr(entry->options, " dom0_mem=");

	if (size)
		ok(checkup, "next-dom0", "Dom0 gets %.*s", (int)strcspn(size + 1, " "), size + 1);
	else
		note(checkup, "next-dom0",
		     "add dom0_mem=1G+5%,max:1G+5% to GRUB_CMDLINE_XEN in " XEN_SETTINGS
		     ", then update-grub",
		     "Dom0 gets all the memory, and must be ballooned down for guests");
	if (!strstr(entry->options, " ucode="))
		note(checkup, "microcode",
		     "add ucode=scan to GRUB_CMDLINE_XEN in " XEN_SETTINGS ", then update-grub",
		     "Xen will not load the processor's microcode updates");
}

void doctor_check_next_boot(struct checkup *checkup)
{
	struct grub_entry entry;

	if (grub_default_entry(&entry, GRUB_FOLDER)) {
		note(checkup, "next-boot", "see for yourself that the boot loader starts Xen",
		     "what it runs is not known, as " GRUB_FOLDER "/grub.cfg cannot be read: %m");
	} else if (!entry.xen[0]) {
		fault(checkup, "next-boot", CHOOSE_XEN, "GRUB boots \"%s\", which has no Xen",
		      entry.title);
	} else {
		check_hypervisor(checkup, &entry);
		check_modules(checkup, &entry);
		check_options(checkup, &entry);
	}
}
