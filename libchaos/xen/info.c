// SPDX-License-Identifier: BSD-2-Clause
/* The host's facts, in xl's order and formats. */
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>
#include <sys/utsname.h>
#include <xenctrl.h>

#include "base/text.h"
#include "xen/domain.h"
#include "xen/dying.h"
#include "xen/machine.h"

__attribute__((format(printf, 3, 4))) static void add(struct chaos_info *info, const char *name,
						      const char *format, ...)
{
	char raw[4096], text[sizeof(raw)];
	struct fact *fact = &info->facts[info->count++];

	FORMAT_ARGUMENTS(raw, format);
	text_escape(text, sizeof(text), raw);
	*fact = (struct fact){ name, strdup(text), -1 };
	info->is_short |= !fact->text;
}

static void add_number(struct chaos_info *info, const char *name, int64_t number)
{
	add(info, name, "%" PRId64, number);
	info->facts[info->count - 1].number = number;
}

/* This frees the text, which is NULL if Xen has none to give. */
static void add_owned(struct chaos_info *info, const char *name, char *text)
{
	add(info, name, "%s", text ? text : "");
	free(text);
}

static void add_kernel(struct chaos_info *info)
{
	struct utsname kernel = { 0 };

	uname(&kernel);
	add(info, "host", "%s", kernel.nodename);
	add(info, "release", "%s", kernel.release);
	add(info, "version", "%s", kernel.version);
	add(info, "machine", "%s", kernel.machine);
}

static void add_capabilities(struct chaos_info *info, uint32_t have)
{
	static const struct {
		const char *word;
		uint32_t needs;
	} capabilities[] = {
		{ "pv", XEN_SYSCTL_PHYSCAP_pv },
		{ "hvm", XEN_SYSCTL_PHYSCAP_hvm },
		{ "hvm_directio", XEN_SYSCTL_PHYSCAP_hvm | XEN_SYSCTL_PHYSCAP_directio },
		{ "pv_directio", XEN_SYSCTL_PHYSCAP_pv | XEN_SYSCTL_PHYSCAP_directio },
		{ "hap", XEN_SYSCTL_PHYSCAP_hap },
		{ "shadow", XEN_SYSCTL_PHYSCAP_shadow },
		{ "iommu_hap_pt_share", XEN_SYSCTL_PHYSCAP_iommu_hap_pt_share },
		{ "vmtrace", XEN_SYSCTL_PHYSCAP_vmtrace },
		{ "vpmu", XEN_SYSCTL_PHYSCAP_vpmu },
		{ "gnttab-v1", XEN_SYSCTL_PHYSCAP_gnttab_v1 },
		{ "gnttab-v2", XEN_SYSCTL_PHYSCAP_gnttab_v2 },
	};
	char words[256] = "";
	int length = 0;

	for (size_t i = 0; i < COUNT_OF(capabilities); i++)
		if ((have & capabilities[i].needs) == capabilities[i].needs)
			length += snprintf(words + length, sizeof(words) - length, "%s%s",
					   length ? " " : "", capabilities[i].word);
	add(info, "virt_caps", "%s", words);
}

static void add_processors(struct chaos_info *info, const xc_physinfo_t *machine)
{
	const uint32_t *caps = machine->hw_cap;

	add_number(info, "nr_cpus", machine->nr_cpus);
	add_number(info, "max_cpu_id", machine->max_cpu_id);
	add_number(info, "nr_nodes", machine->nr_nodes);
	add_number(info, "cores_per_socket", machine->cores_per_socket);
	add_number(info, "threads_per_core", machine->threads_per_core);
	add(info, "cpu_mhz", "%u.%03u", machine->cpu_khz / 1000, machine->cpu_khz % 1000);
	add(info, "hw_caps", "%08x:%08x:%08x:%08x:%08x:%08x:%08x:%08x", caps[0], caps[1], caps[2],
	    caps[3], caps[4], caps[5], caps[6], caps[7]);
	add_capabilities(info, machine->capabilities);
}

static void add_memory(struct chaos_info *info, xc_interface *xen, const xc_physinfo_t *machine)
{
	/* These two fail in a Xen that is built without page sharing. */
	long freed = xc_sharing_freed_pages(xen), shared = xc_sharing_used_frames(xen);
	uint64_t claimed = MIN(machine->outstanding_pages, machine->free_pages);

	add_number(info, "total_memory", machine->total_pages / PAGES_PER_MIB);
	add_number(info, "free_memory", (machine->free_pages - claimed) / PAGES_PER_MIB);
	add_number(info, "sharing_freed_memory", MAX(freed, 0) / PAGES_PER_MIB);
	add_number(info, "sharing_used_memory", MAX(shared, 0) / PAGES_PER_MIB);
	add_number(info, "outstanding_claims", machine->outstanding_pages / PAGES_PER_MIB);
}

/* Those that are in no CPU pool. */
static void add_free_cpus(struct chaos_info *info, xc_interface *xen)
{
	cleanup_free xc_cpumap_t map = xc_cpupool_freeinfo(xen);
	int count = 0;

	if (!map)
		return;
	for (int byte = 0; byte < xc_get_cpumap_size(xen); byte++)
		count += __builtin_popcount(map[byte]);
	add_number(info, "free_cpus", count);
}

static const char *scheduler_of(xc_interface *xen)
{
	static const char *const names[] = {
		[XEN_SCHEDULER_CREDIT] = "credit",     [XEN_SCHEDULER_CREDIT2] = "credit2",
		[XEN_SCHEDULER_ARINC653] = "arinc653", [XEN_SCHEDULER_RTDS] = "rtds",
		[XEN_SCHEDULER_NULL] = "null",
	};
	int id;

	if (xc_sched_id(xen, &id) || (size_t)id >= COUNT_OF(names) || !names[id])
		return "unknown";
	return names[id];
}

static void add_hypervisor(struct chaos_info *info, xc_interface *xen)
{
	int version = xc_version(xen, XENVER_version, NULL);
	cleanup_free char *extra = xc_xenver_extraversion(xen);
	xen_platform_parameters_t platform = { 0 };
	xen_compile_info_t build = { 0 };

	xc_version(xen, XENVER_platform_parameters, &platform);
	xc_version(xen, XENVER_compile_info, &build);
	add_number(info, "xen_major", version >> 16);
	add_number(info, "xen_minor", version & 0xffff);
	add(info, "xen_extra", "%s", extra ? extra : "");
	add(info, "xen_version", "%d.%d%s", version >> 16, version & 0xffff, extra ? extra : "");
	add_owned(info, "xen_caps", xc_xenver_capabilities(xen));
	add(info, "xen_scheduler", "%s", scheduler_of(xen));
	add_number(info, "xen_pagesize", xc_version(xen, XENVER_pagesize, NULL));
	add(info, "platform_params", "virt_start=0x%" PRIx64, (uint64_t)platform.virt_start);
	add_owned(info, "xen_changeset", xc_xenver_changeset(xen));
	add_owned(info, "xen_commandline", xc_xenver_commandline(xen));
	add(info, "cc_compiler", "%s", build.compiler);
	add(info, "cc_compile_by", "%s", build.compile_by);
	add(info, "cc_compile_domain", "%s", build.compile_domain);
	add(info, "cc_compile_date", "%s", build.compile_date);
	add_owned(info, "build_id", xc_xenver_buildid(xen));
}

struct chaos_info *info_read(struct chaos_host *host, struct chaos_error *error)
{
	xc_physinfo_t machine = { 0 };
	struct chaos_info *info;

	/* So that free_memory is what the next guest can have. */
	dying_make_room(host, DYING_ALL_PAGES);
	if (xc_physinfo(host->xen, &machine)) {
		error_errno(error, "cannot ask Xen about the machine");
		return NULL;
	}
	info = allocate(sizeof(*info), error);
	if (!info)
		return NULL;
	add_kernel(info);
	add_processors(info, &machine);
	add_memory(info, host->xen, &machine);
	add_free_cpus(info, host->xen);
	add_hypervisor(info, host->xen);
	/* A constant, which old scripts look for. */
	add_number(info, "xend_config_format", 4);
	if (!info->is_short)
		return info;
	info_free(info);
	error_no_memory(error);
	return NULL;
}

void info_free(struct chaos_info *info)
{
	for (uint32_t i = 0; info && i < info->count; i++)
		free(info->facts[i].text);
	free(info);
}
