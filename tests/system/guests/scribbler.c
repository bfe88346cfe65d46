// SPDX-License-Identifier: BSD-2-Clause
/* A guest that fills its memory with a pattern, and writes over it by each route that Xen has. */
#include "core/base.h"

#include <xen/memory.h>
#include <xen/version.h>

#include "core/console.h"
#include "core/platform.h"
#include "core/power.h"
#include "noxs_memory.h"
#include "noxs_snapshot.h"
#include "pvh/grant.h"
#include "pvh/memory.h"
#include "pvh/pvh.h"
#include "store/sysctl.h"

#define PAGE_WORDS (PAGE_SIZE / sizeof(uint64_t))
#define RESERVE (64 * 1024UL)
#define MARK 0x5c71bb1e

static uint64_t (*pages)[PAGE_WORDS];
static uint32_t page_count;

static uint64_t pattern(uint32_t page, size_t word)
{
	return (page * PAGE_WORDS + word + 1) * 0x9e3779b97f4a7c15UL;
}

static void must(const char *what, long result)
{
	if (result < 0)
		panic("scribbler: %s gave %ld", what, result);
}

/* A sum too, which tells whether two guests have changed the same things. */
static void check(uint32_t serial)
{
	uint32_t changed = 0;
	uint64_t sum = 0;

	for (uint32_t page = 0; page < page_count; page++) {
		uint64_t wrong = 0;

		for (size_t word = 0; word < PAGE_WORDS; word++) {
			wrong |= pages[page][word] ^ pattern(page, word);
			sum = sum * 31 + pages[page][word];
		}
		changed += wrong != 0;
	}
	console_line("check %u: %u of %u changed, sum %lx", serial, changed, page_count, sum);
}

static void by_cpu(uint32_t page)
{
	pages[page][0] += MARK;
}

static void write_first(uint32_t count)
{
	for (uint32_t page = 0; page < count && page < page_count; page++)
		by_cpu(page);
}

static void write_last(uint32_t count)
{
	for (uint32_t page = 1; page <= count && page <= page_count; page++)
		by_cpu(page_count - page);
}

static void by_hypercall(uint32_t page)
{
	must("version", hypercall_op(__HYPERVISOR_xen_version, XENVER_extraversion, pages[page]));
}

static void by_msr(uint32_t page)
{
	uintptr_t address = (uintptr_t)pages[page];

	__asm__ volatile("wrmsr" ::"c"(0x40000000), "a"((uint32_t)address), "d"(0) : "memory");
}

static domid_t own_id(void)
{
	return platform_map_device_page()->domid;
}

static uint64_t *map_own(grant_ref_t ref, uint32_t flags)
{
	struct gnttab_map_grant_ref map = { .host_addr = (uintptr_t)platform_spare_page(),
					    .flags = GNTMAP_host_map | flags,
					    .ref = ref,
					    .dom = own_id() };

	must("map",
	     hypercall(__HYPERVISOR_grant_table_op, GNTTABOP_map_grant_ref, (uintptr_t)&map, 1, 0) ?:
		     map.status);
	return (uint64_t *)map.host_addr;
}

/* The first mapping pins the grant, and the second reuses its frame. */
static void by_pinned_grant(uint32_t page)
{
	grant_ref_t ref = grant_writable(own_id(), pages[page]);

	map_own(ref, GNTMAP_readonly);
	WRITE_ONCE(*map_own(ref, 0), MARK);
}

static void by_grant_copy(uint32_t page)
{
	static const uint64_t source[PAGE_WORDS] __attribute__((aligned(PAGE_SIZE))) = { MARK };
	struct gnttab_copy copy = { .source = { .u.gmfn = frame_of(source), .domid = DOMID_SELF },
				    .dest = { .u.gmfn = frame_of(pages[page]),
					      .domid = DOMID_SELF },
				    .len = sizeof(*source) };

	must("copy",
	     hypercall(__HYPERVISOR_grant_table_op, GNTTABOP_copy, (uintptr_t)&copy, 1, 0) ?:
		     copy.status);
}

static void copy_over_last(uint32_t count)
{
	for (uint32_t page = 1; page <= count && page <= page_count; page++)
		by_grant_copy(page_count - page);
}

static void for_back_end(uint32_t page)
{
	console_line("grant: %u", grant_writable(0, pages[page]));
}

static void for_toolstack(uint32_t page)
{
	console_line("address: 0x%lx", (uintptr_t)pages[page]);
}

static long reserve(unsigned int operation, uint32_t page)
{
	xen_pfn_t frame = frame_of(pages[page]);
	struct xen_memory_reservation request = { .nr_extents = 1, .domid = DOMID_SELF };

	set_xen_guest_handle(request.extent_start, &frame);
	return hypercall_op(__HYPERVISOR_memory_op, operation, &request) - 1;
}

static void by_balloon(uint32_t page)
{
	must("decrease", reserve(XENMEM_decrease_reservation, page));
	must("populate", reserve(XENMEM_populate_physmap, page));
	pages[page][0] = MARK;
}

/* They can no longer be checked. */
static void give_up_last(uint32_t count)
{
	while (count-- && page_count)
		must("decrease", reserve(XENMEM_decrease_reservation, --page_count));
}

static void by_populating_over(uint32_t page)
{
	must("populate", reserve(XENMEM_populate_physmap, page));
	pages[page][0] = MARK;
}

static void by_removal(uint32_t page)
{
	struct xen_remove_from_physmap request = { DOMID_SELF, frame_of(pages[page]) };

	must("remove", hypercall_op(__HYPERVISOR_memory_op, XENMEM_remove_from_physmap, &request));
	by_populating_over(page);
}

static void by_moving(uint32_t page)
{
	uint64_t *elsewhere = platform_spare_page();

	must("move", pvh_place_page(XENMAPSPACE_gmfn, frame_of(pages[page]), elsewhere));
	WRITE_ONCE(*elsewhere, MARK);
	must("move back", pvh_place_page(XENMAPSPACE_gmfn, frame_of(elsewhere), pages[page]));
}

/* Ask for new pages until Xen refuses. */
static void hoard(uint32_t most)
{
	uint32_t count = 0;

	while (count < most && reserve(XENMEM_populate_physmap, page_count + 4096 + count) >= 0)
		count++;
	console_line("hoard: %u", count);
}

static void try_operations(uint32_t other)
{
	uint32_t refused = 0;

	for (unsigned int operation = NOXS_OP_RESERVE; operation <= NOXS_OP_PEEK; operation++) {
		struct noxs_op_snapshot request = { .domid = other, .other = own_id() };

		refused += hypercall_op(NOXS_HYPERCALL, operation, &request) == -1; /* EPERM */
	}
	for (unsigned int operation = NOXS_OP_DESTROY; operation <= NOXS_OP_FILL; operation++) {
		struct noxs_op_frames request = { .domid = other, .count = 1 };

		refused += hypercall_op(NOXS_HYPERCALL, operation, &request) == -1;
	}
	console_line("operations: %u refused", refused);
}

static const struct {
	const char *word;
	void (*act)(uint32_t number);
} commands[] = {
	{ "check ", check },
	{ "cpu ", by_cpu },
	{ "write ", write_first },
	{ "write-last ", write_last },
	{ "hypercall ", by_hypercall },
	{ "msr ", by_msr },
	{ "pin ", by_pinned_grant },
	{ "copy ", by_grant_copy },
	{ "copy-last ", copy_over_last },
	{ "grant ", for_back_end },
	{ "address ", for_toolstack },
	{ "balloon ", by_balloon },
	{ "shrink ", give_up_last },
	{ "populate ", by_populating_over },
	{ "remove ", by_removal },
	{ "move ", by_moving },
	{ "hoard ", hoard },
	{ "operations ", try_operations },
};

static void obey(struct span line)
{
	uint32_t number;

	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		struct span rest = line;

		if (span_take(&rest, commands[i].word) &&
		    span_to_number(rest, UINT32_MAX, &number)) {
			commands[i].act(number);
			return;
		}
	}
	panic("scribbler: no such command: %.*s", line.length, line.text);
}

static void read_commands(void)
{
	static char line[64];
	static int length;

	while (console_read(&line[length], 1)) {
		if (line[length] != '\n') {
			length += length < (int)sizeof(line) - 1;
			continue;
		}
		obey((struct span){ line, length });
		length = 0;
	}
}

void guest_main(void)
{
	page_count = (memory_left() - RESERVE) / PAGE_SIZE;
	pages = memory_take(page_count * PAGE_SIZE);
	for (uint32_t page = 0; page < page_count; page++)
		for (size_t word = 0; word < PAGE_WORDS; word++)
			pages[page][word] = pattern(page, word);
	console_listen(read_commands);
	sysctl_report_ready();
}
