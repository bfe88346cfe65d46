// SPDX-License-Identifier: BSD-2-Clause
/* What the probe can tell of a PVH guest's start_info. */
#include "core/console.h"
#include "probe.h"
#include "pvh/memory.h"
#include "pvh/pvh.h"

#define RSDP_V1_SIZE 20
#define MADT_ENTRIES_OFFSET 44
#define MADT_LOCAL_APIC 0
#define APIC_ENABLED 1

struct rsdp {
	char signature[8];
	uint8_t checksum;
	char oem[6];
	uint8_t revision;
	uint32_t rsdt;
	/* From revision 2. */
	uint32_t length;
	uint64_t xsdt;
} __attribute__((packed));

struct table {
	char signature[4];
	uint32_t length;
	uint8_t rest_of_header[28];
	uint8_t body[];
} __attribute__((packed));

struct madt_entry {
	uint8_t type;
	uint8_t length;
	/* For a local APIC. */
	uint8_t processor;
	uint8_t id;
	uint32_t flags;
} __attribute__((packed));

static void print_memory(void)
{
	console_line("memory: %lu KiB", memory_total() >> 10);
}

static bool sums_to_zero(const void *start, size_t size)
{
	const uint8_t *bytes = start;
	uint8_t sum = 0;

	while (size--)
		sum += bytes[size];
	return !sum;
}

static bool is_table(const struct table *table, const char *signature)
{
	return table && !memcmp(table->signature, signature, sizeof(table->signature)) &&
	       table->length >= sizeof(*table) && sums_to_zero(table, table->length);
}

static const struct table *find_madt(const struct table *root, size_t pointer_size)
{
	for (size_t at = 0; sizeof(*root) + at + pointer_size <= root->length; at += pointer_size) {
		uint64_t address = 0;

		memcpy(&address, root->body + at, pointer_size);
		if (is_table((const struct table *)address, "APIC"))
			return (const struct table *)address;
	}
	return NULL;
}

/* Returns what is wrong, or NULL. */
static const char *count_apics(const struct rsdp *rsdp, unsigned int *count)
{
	const struct table *root, *madt;
	const struct madt_entry *entry;
	bool extended;

	if (!rsdp)
		return "no RSDP";
	if (memcmp(rsdp->signature, "RSD PTR ", sizeof(rsdp->signature)) != 0 ||
	    !sums_to_zero(rsdp, RSDP_V1_SIZE) ||
	    (rsdp->revision >= 2 && !sums_to_zero(rsdp, rsdp->length)))
		return "bad RSDP";
	extended = rsdp->revision >= 2 && rsdp->xsdt;
	root = (const struct table *)(extended ? rsdp->xsdt : rsdp->rsdt);
	if (!is_table(root, extended ? "XSDT" : "RSDT"))
		return "bad root table";
	madt = find_madt(root, extended ? sizeof(uint64_t) : sizeof(uint32_t));
	if (!madt)
		return "no valid MADT";

	for (uint32_t at = MADT_ENTRIES_OFFSET; at < madt->length; at += entry->length) {
		entry = (const void *)((const char *)madt + at);
		if (entry->length < 2 || at + entry->length > madt->length)
			return "bad entry";
		*count += entry->type == MADT_LOCAL_APIC && (entry->flags & APIC_ENABLED);
	}
	return NULL;
}

static void print_madt(void)
{
	unsigned int count = 0;
	const char *problem = count_apics((const void *)start_info->rsdp_paddr, &count);

	if (problem)
		console_line("madt: %s", problem);
	else
		console_line("madt: %u local APICs", count);
}

const struct probe_word platform_words[] = {
	{ "memory", .act = print_memory },
	{ "madt", .act = print_madt },
	{ 0 },
};
