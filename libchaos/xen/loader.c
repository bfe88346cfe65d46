// SPDX-License-Identifier: BSD-2-Clause
#include "xen/loader.h"

#include <string.h>
#include <sys/mman.h>
#include <xenctrl.h>
#include <xenforeignmemory.h>
#include <xenguest.h>
#include <xen/arch-x86/hvm/start_info.h>

#include "xen/machine.h"
#include "xen/private.h"

#define E820_ENTRIES_MAX 4
#define NO_ADDRESS UINT64_MAX

_Static_assert(sizeof(struct hvm_start_info) + CONFIG_CMDLINE_MAX < XC_PAGE_SIZE,
	       "a PVH command line must lie in the first page");

DEFINE_CLEANUP(release_builder, struct xc_dom_image, xc_dom_release)

static struct xc_dom_image *new_builder(struct chaos_host *host, enum config_type type,
					uint32_t domid)
{
	cleanup(release_builder) struct xc_dom_image *builder =
		xc_dom_allocate(host->xen, NULL, NULL);

	if (!builder)
		return NULL;
	builder->container_type = type == CONFIG_PVH ? XC_DOM_HVM_CONTAINER : XC_DOM_PV_CONTAINER;
	xc_dom_kernel_max_size(builder, KERNEL_MAX_MIB * MIB);
	xc_dom_module_max_size(builder, RAMDISK_MAX_MIB * MIB);
	return xc_dom_boot_xen_init(builder, host->xen, domid) ? NULL : take_pointer(builder);
}

static int parse(struct xc_dom_image *builder, const struct private_copy *kernel)
{
	xen_complaint_clear();
	if (xc_dom_kernel_mem(builder, kernel->bytes, kernel->size))
		return -1;
	return xc_dom_parse_image(builder);
}

static bool boots_as(struct chaos_host *host, const struct private_copy *kernel,
		     enum config_type type)
{
	cleanup(release_builder) struct xc_dom_image *builder = new_builder(host, type, 0);

	return builder && !parse(builder, kernel);
}

/* `builder` has failed to parse the kernel, but may have decompressed it. */
static int explain(struct chaos_host *host, const struct xc_dom_image *builder,
		   enum config_type type, const char *path, struct chaos_error *error)
{
	const struct private_copy plain = { .bytes = builder->kernel_blob,
					    .size = builder->kernel_size };
	const char *complaint = xen_complaint();
	bool pv = type == CONFIG_PV;

	if (strstr(complaint, "too large"))
		return error_invalid(
			error, "kernel \"%.400s\" decompresses to more than the limit of %d MiB",
			path, KERNEL_MAX_MIB);
	if (strstr(complaint, "no loader") || strstr(complaint, "not a Xen-ELF") ||
	    strstr(complaint, "not 32bit"))
		complaint = "it is not an ELF file or a bzImage with Xen's notes";
	error_invalid(error, "cannot load kernel \"%.400s\": %s", path, complaint);
	if (boots_as(host, &plain, pv ? CONFIG_PVH : CONFIG_PV))
		error_invalid(error, "kernel \"%.400s\" cannot boot as %s (set type = \"%s\")",
			      path, pv ? "PV" : "PVH", pv ? "pvh" : "pv");
	return -1;
}

static int keep_decompressed(struct private_copy *kernel, const struct xc_dom_image *builder)
{
	struct private_copy plain;

	if (builder->kernel_blob == kernel->bytes)
		return 0;
	if (private_copy_of_bytes(&plain, builder->kernel_blob, builder->kernel_size))
		return -1;
	private_copy_free(kernel);
	*kernel = plain;
	return 0;
}

int loader_examine(struct chaos_host *host, struct kernel *kernel, const char *path,
		   struct chaos_error *error)
{
	cleanup(release_builder) struct xc_dom_image *builder = new_builder(host, kernel->type, 0);
	struct elf_facts facts;
	uint64_t base;

	if (!builder)
		return error_errno(error, "cannot start the domain builder");
	if (parse(builder, &kernel->file))
		return explain(host, builder, kernel->type, path, error);
	facts = elf_inspect(builder->kernel_blob, builder->kernel_size);
	if (!facts.whole)
		return error_invalid(error, "cannot load kernel \"%.400s\": the file is cut short",
				     path);
	base = xc_dom_virt_base(builder);
	kernel->end = builder->kernel_seg.vend - (base == NO_ADDRESS ? 0 : base);
	kernel->speaks_noxs = facts.speaks_noxs;
	return keep_decompressed(&kernel->file, builder) ? error_no_memory(error) : 0;
}

static void add_range(struct xc_dom_image *builder, struct frame_range range, uint32_t type)
{
	if (range.end > range.first)
		builder->e820[builder->e820_entries++] =
			(struct e820entry){ range.first * XC_PAGE_SIZE,
					    (range.end - range.first) * XC_PAGE_SIZE, type };
}

/* As with xl, it sees maxmem, is backed on demand up to memory, and must balloon down to that. */
static int lay_out_pvh(struct xc_dom_image *builder, const struct flavour *flavour)
{
	struct frame_range low = layout_range(flavour, LAYOUT_LOW_RAM);
	struct frame_range high = layout_range(flavour, LAYOUT_HIGH_RAM);

	builder->target_pages = flavour->memory_mib * MIB / XC_PAGE_SIZE;
	builder->mmio_start = HOLE_START;
	builder->mmio_size = HOLE_END - HOLE_START;
	builder->lowmem_end = low.end * XC_PAGE_SIZE;
	builder->highmem_end = high.end > high.first ? high.end * XC_PAGE_SIZE : 0;

	builder->e820 = xc_dom_malloc(builder, E820_ENTRIES_MAX * sizeof(*builder->e820));
	if (!builder->e820)
		return -1;
	add_range(builder, low, E820_RAM);
	add_range(builder, layout_range(flavour, LAYOUT_ACPI), E820_ACPI);
	add_range(builder, layout_range(flavour, LAYOUT_SPECIAL), E820_RESERVED);
	add_range(builder, high, E820_RAM);
	return xc_domain_set_memory_map(builder->xch, builder->guest_domid, builder->e820,
					builder->e820_entries);
}

/* The builder names a node to Xen only for a virtual one. The guest is told of none. */
static int keep_pv_to_node(struct xc_dom_image *builder, const struct flavour *flavour, int node)
{
	builder->vmemranges = xc_dom_malloc(builder, sizeof(*builder->vmemranges));
	builder->vnode_to_pnode = xc_dom_malloc(builder, sizeof(*builder->vnode_to_pnode));
	if (!builder->vmemranges || !builder->vnode_to_pnode)
		return -1;
	builder->nr_vnodes = builder->nr_vmemranges = 1;
	builder->vnode_to_pnode[0] = node;
	builder->vmemranges[0] = (xen_vmemrange_t){ .end = flavour->memory_mib * MIB };
	return 0;
}

/* The builder sees to a PV guest's table of frames, and to memory on demand. */
static int populate(struct xc_dom_image *builder, struct chaos_host *host,
		    const struct flavour *flavour, int only_node)
{
	if (flavour->type == CONFIG_PV || flavour->memory_mib < flavour->maxmem_mib)
		return xc_dom_boot_mem_init(builder);
	builder->p2m_size = (builder->highmem_end ?: builder->lowmem_end) / XC_PAGE_SIZE;
	return layout_populate(host, flavour, builder->guest_domid, only_node);
}

int loader_add_memory(struct loader *loader, struct chaos_host *host, const struct flavour *flavour,
		      uint32_t domid, int only_node, struct chaos_error *error)
{
	struct xc_dom_image *builder = new_builder(host, flavour->type, domid);

	if (!builder)
		return error_errno(error, "cannot start the domain builder");
	loader->builder = builder;
	/* Parsing a kernel would set this, but there may be none yet. */
	builder->guest_type = flavour->type == CONFIG_PVH ? "hvm-3.0-x86_32" : "xen-3.0-x86_64";
	builder->max_vcpus = flavour->vcpus;

	if ((flavour->type == CONFIG_PVH && lay_out_pvh(builder, flavour)) ||
	    (flavour->type == CONFIG_PV && only_node >= 0 &&
	     keep_pv_to_node(builder, flavour, only_node)) ||
	    xc_dom_mem_init(builder, flavour->type == CONFIG_PVH ? flavour->maxmem_mib :
								   flavour->memory_mib))
		return error_errno(error, "cannot lay out the guest's memory");
	if (populate(builder, host, flavour, only_node))
		return error_set(error, CHAOS_ERROR_NO_MEMORY,
				 "not enough host memory: Xen could not give the guest %u MiB",
				 flavour->memory_mib);
	return 0;
}

/* The builder sizes a PVH command line by the one that it is given. */
static int prepare_pvh(struct xc_dom_image *builder, const struct flavour *flavour)
{
	uint8_t *tables = xc_dom_malloc(builder, ACPI_SIZE);

	builder->cmdline = xc_dom_malloc(builder, CONFIG_CMDLINE_MAX + 1);
	if (!tables || !builder->cmdline)
		return -1;
	memset(builder->cmdline, ' ', CONFIG_CMDLINE_MAX);
	builder->cmdline[CONFIG_CMDLINE_MAX] = '\0';
	acpi_build(tables, flavour->vcpus);
	builder->acpi_modules[0] = (struct xc_hvm_firmware_module){
		.data = tables,
		.length = ACPI_SIZE,
		.guest_addr_out = ACPI_ADDRESS,
	};
	return 0;
}

static int map_cmdline(struct loader *loader, struct chaos_host *host, bool pvh)
{
	struct xc_dom_image *builder = loader->builder;
	xen_pfn_t gfn =
		pvh ? builder->start_info_seg.pfn : xc_dom_p2m(builder, builder->start_info_pfn);

	loader->start_page = memory_map(host, builder->guest_domid, gfn, 1, true);
	if (!loader->start_page)
		return -1;
	loader->cmdline = (char *)loader->start_page +
			  (pvh ? sizeof(struct hvm_start_info) : offsetof(start_info_t, cmd_line));
	loader->cmdline_size = pvh ? CONFIG_CMDLINE_MAX + 1 : MAX_GUEST_CMDLINE;
	return 0;
}

static int build_failed(const struct flavour *flavour, struct chaos_error *error)
{
	const char *complaint = xen_complaint();

	if (strstr(complaint, "too large") || strstr(complaint, "not enough memory"))
		return error_invalid(error, "%u MiB of memory is too little to load the kernel",
				     flavour->memory_mib);
	return error_set(error, errno == ENOMEM ? CHAOS_ERROR_NO_MEMORY : CHAOS_ERROR_SYSTEM,
			 "cannot build the domain: %s",
			 errno == ENOMEM ? "not enough host memory" : complaint);
}

static bool has_params(const struct xc_dom_image *builder)
{
	static const uint32_t needed[] = { HVM_PARAM_STORE_PFN, HVM_PARAM_CONSOLE_PFN,
					   HVM_PARAM_IDENT_PT };

	for (size_t i = 0; i < COUNT_OF(needed); i++) {
		uint64_t value;

		if (xc_hvm_param_get(builder->xch, builder->guest_domid, needed[i], &value) ||
		    !value)
			return false;
	}
	return true;
}

/*
 * libxenguest goes on if it cannot set a PVH guest's parameters, or map a PV guest's start info.
 * It reuses the mapping made here.
 */
static int boot(struct xc_dom_image *builder, bool pvh)
{
	if (pvh ? !has_params(builder) : !xc_dom_pfn_to_ptr(builder, builder->start_info_pfn, 1))
		return -1;
	return xc_dom_boot_image(builder);
}

/*
 * The builder wants the whole ramdisk in memory. A copy would be as large as the file, and a
 * mapping would fault if the file were cut short. So it gets zeros, which take no memory, and the
 * file is then read over them.
 */
static int build(struct xc_dom_image *builder, const struct flavour *flavour,
		 const struct kernel *kernel, struct chaos_error *error)
{
	size_t size = kernel->ramdisk_identity.size;
	void *zeros, *ramdisk = NULL;
	int result;

	errno = 0;
	if (parse(builder, &kernel->file) || (!size && xc_dom_build_image(builder)))
		return build_failed(flavour, error);
	if (!size)
		return 0;
	zeros = mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
	if (zeros == MAP_FAILED)
		return error_no_memory(error);
	if (!xc_dom_module_mem(builder, zeros, size, NULL) && !xc_dom_build_image(builder))
		ramdisk = xc_dom_seg_to_ptr(builder, &builder->modules[0].seg);
	result = ramdisk ? kernel_read_ramdisk(kernel, ramdisk, error) :
			   build_failed(flavour, error);
	munmap(zeros, size);
	return result;
}

int loader_add_kernel(struct loader *loader, struct chaos_host *host, const struct flavour *flavour,
		      const struct kernel *kernel, const struct record_facts *facts,
		      struct chaos_error *error)
{
	struct xc_dom_image *builder = loader->builder;
	bool pvh = flavour->type == CONFIG_PVH;

	builder->console_evtchn = facts->console_port;
	builder->xenstore_evtchn = facts->store_port;
	if (pvh && prepare_pvh(builder, flavour))
		return error_no_memory(error);
	if (build(builder, flavour, kernel, error))
		return -1;
	if (boot(builder, pvh) || (facts->store_port && xc_dom_gnttab_init(builder)))
		return build_failed(flavour, error);
	if (map_cmdline(loader, host, pvh))
		return error_errno(error, "cannot map the guest's start page");

	loader->console_gfn = xc_dom_p2m(builder, builder->console_pfn);
	loader->store_gfn = xc_dom_p2m(builder, builder->xenstore_pfn);
	xc_dom_release(builder);
	loader->builder = NULL;
	return 0;
}

void loader_set_cmdline(struct loader *loader, const char *cmdline)
{
	strncpy(loader->cmdline, cmdline ? cmdline : "", loader->cmdline_size - 1);
}

void loader_finish(struct loader *loader, struct chaos_host *host)
{
	if (loader->builder)
		xc_dom_release(loader->builder);
	if (loader->start_page)
		xenforeignmemory_unmap(host->memory, loader->start_page, 1);
	memset(loader, 0, sizeof(*loader));
}
