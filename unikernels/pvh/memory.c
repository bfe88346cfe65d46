// SPDX-License-Identifier: BSD-2-Clause
#include "pvh/memory.h"

#include "core/platform.h"
#include "core/power.h"
#include "pvh/pvh.h"

/* boot.S maps no RAM above this. */
#define MAPPED_END (1UL << 30)

extern char image_end[];

static uintptr_t free_start, free_end;

static const struct hvm_memmap_table_entry *memory_map(void)
{
	if (start_info->version < 1 || !start_info->memmap_entries)
		panic("the toolstack gave no memory map");
	return (const void *)start_info->memmap_paddr;
}

uint64_t memory_total(void)
{
	const struct hvm_memmap_table_entry *map = memory_map();
	uint64_t total = 0;

	for (uint32_t i = 0; i < start_info->memmap_entries; i++)
		if (map[i].type == XEN_HVM_MEMMAP_TYPE_RAM)
			total += map[i].size;
	return total;
}

struct span platform_ramdisk(void)
{
	const struct hvm_modlist_entry *module = (const void *)start_info->modlist_paddr;

	if (!start_info->nr_modules)
		return (struct span){ 0 };
	if (module->paddr + module->size > MAPPED_END)
		panic("ramdisk: it does not fit in the guest's first GiB");
	return (struct span){ (const char *)module->paddr, (int)module->size };
}

static void keep(uintptr_t start, size_t size)
{
	if (start < free_end && start + size > free_start)
		free_start = start + size;
}

/* Use the range of RAM that holds the image, above all that the toolstack put there. */
static void find_free_range(void)
{
	const struct hvm_modlist_entry *modules = (const void *)start_info->modlist_paddr;
	const struct hvm_memmap_table_entry *map = memory_map();

	free_start = (uintptr_t)image_end;
	for (uint32_t i = 0; i < start_info->memmap_entries; i++)
		if (map[i].type == XEN_HVM_MEMMAP_TYPE_RAM &&
		    free_start - map[i].addr < map[i].size)
			free_end = map[i].addr + map[i].size;
	if (free_end > MAPPED_END)
		free_end = MAPPED_END;

	keep((uintptr_t)start_info, sizeof(*start_info));
	keep(start_info->cmdline_paddr, strlen(platform_cmdline()) + 1);
	keep(start_info->memmap_paddr, start_info->memmap_entries * sizeof(*map));
	keep(start_info->modlist_paddr, start_info->nr_modules * sizeof(*modules));
	for (uint32_t i = 0; i < start_info->nr_modules; i++)
		keep(modules[i].paddr, modules[i].size);
}

size_t memory_left(void)
{
	if (!free_end)
		find_free_range();
	return free_end > free_start ? (free_end - free_start) & ~(PAGE_SIZE - 1) : 0;
}

void *memory_take(size_t size)
{
	if (!free_end)
		find_free_range();
	/* From the top, away from the command line, for which a toolstack may keep spare room. */
	if (size > free_end || ((free_end - size) & ~(PAGE_SIZE - 1)) < free_start)
		panic("out of memory: give the guest more than %lu KiB", memory_total() >> 10);
	free_end = (free_end - size) & ~(PAGE_SIZE - 1);
	return (void *)free_end;
}
