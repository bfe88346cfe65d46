// SPDX-License-Identifier: BSD-2-Clause
/* Whether chaos-hypervisor has the fixes of Debian's Xen. */
#include "doctor.h"

#define BUILT_FROM "/usr/share/chaos/xen-version"
#define DEBIANS_XEN "xen-hypervisor-4.20-amd64"
#define LINE_SIZE 128

static bool read_our_version(char version[LINE_SIZE])
{
	FILE *file = fopen(BUILT_FROM, "re");
	bool found = file && fscanf(file, "%127s", version) == 1;

	if (file)
		fclose(file);
	return found;
}

static bool is_older(const char *version, const char *other)
{
	const char *const words[] = { "dpkg", "--compare-versions", version, "lt", other, NULL };
	cleanup_free char *output = NULL;

	return !program_run(words, &output);
}

static bool awaits_reboot(void)
{
	FILE *file = fopen("/run/reboot-required.pkgs", "re");
	char line[LINE_SIZE];
	bool found = false;

	if (!file)
		return false;
	while (!found && fgets(line, sizeof(line), file))
		found = !strcmp(line, "chaos-hypervisor\n");
	fclose(file);
	return found;
}

void doctor_packages(struct report *report)
{
	const char *const query[] = { "dpkg-query", "-Wf", "${Version}", DEBIANS_XEN, NULL };
	cleanup_free char *debians = NULL;
	char ours[LINE_SIZE];

	if (!read_our_version(ours))
		return;
	if (program_run(query, &debians))
		report_add(report, CHAOS_VERDICT_NOTE, "xen-fixes", "apt install " DEBIANS_XEN,
			   "there is no Xen of Debian's to compare chaos-hypervisor with");
	else if (is_older(ours, debians))
		report_add(
			report, CHAOS_VERDICT_FAULT, "xen-fixes",
			"make deb-update in chaos's source, install its packages, and reboot",
			"chaos-hypervisor is built from Xen %s, and lacks the fixes of Debian's %s",
			ours, debians);
	else if (awaits_reboot())
		report_add(report, CHAOS_VERDICT_NOTE, "xen-fixes", "reboot",
			   "chaos-hypervisor has been installed since the host booted");
	else
		report_add(report, CHAOS_VERDICT_OK, "xen-fixes", NULL,
			   "chaos-hypervisor has the fixes of Debian's Xen %s", debians);
}
