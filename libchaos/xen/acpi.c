// SPDX-License-Identifier: BSD-2-Clause
/*
 * Xen's own table builder is not a public library. These are the fewest tables
 * that Linux accepts without complaint, laid out as in ACPI 5.0, section 5.2.
 */
#include <string.h>

#include "xen/private.h"

/* Where each table lies in the page, and its length. */
enum {
	RSDP = 0,
	RSDP_V1_LENGTH = 20,
	RSDP_LENGTH = 36,
	HEADER_LENGTH = 36,
	XSDT = 64,
	XSDT_LENGTH = HEADER_LENGTH + 2 * 8,
	DSDT = 128,
	FADT = 192,
	FADT_LENGTH = 268,
	MADT = 512,
	MADT_ENTRIES = 44,
	LOCAL_APIC_LENGTH = 8,
};

_Static_assert(MADT + MADT_ENTRIES + CONFIG_VCPUS_MAX * LOCAL_APIC_LENGTH <= ACPI_SIZE,
	       "the MADT must fit");

#define LOCAL_APIC_ADDRESS 0xfee00000U
#define FADT_NO_VGA (1U << 2)
#define FADT_NO_CMOS_RTC (1U << 5)
#define FADT_HARDWARE_REDUCED (1U << 20)

static void put(uint8_t *at, uint64_t value, int size)
{
	for (int i = 0; i < size; i++)
		at[i] = value >> (8 * i);
}

/* Text in a table has no NUL after it. */
static void put_text(uint8_t *at, const char *text)
{
	while (*text)
		*at++ = *text++;
}

static void put_checksum(uint8_t *table, int length, int place)
{
	uint8_t sum = 0;

	for (int i = 0; i < length; i++)
		sum += table[i];
	table[place] = -sum;
}

static void finish_table(uint8_t *table, const char *signature, int length, int revision)
{
	put_text(table, signature);
	put(table + 4, length, 4);
	table[8] = revision;
	put_text(table + 10, "CHAOS PVH     ");
	put_checksum(table, length, 9);
}

static void build_madt(uint8_t *madt, uint32_t vcpus)
{
	uint8_t *entry = madt + MADT_ENTRIES;

	put(madt + HEADER_LENGTH, LOCAL_APIC_ADDRESS, 4);
	for (uint32_t vcpu = 0; vcpu < vcpus; vcpu++, entry += LOCAL_APIC_LENGTH) {
		entry[1] = LOCAL_APIC_LENGTH;
		entry[2] = vcpu;
		entry[3] = 2 * vcpu; /* the APIC id that Xen gives it */
		entry[4] = 1; /* enabled */
	}
	finish_table(madt, "APIC", entry - madt, 2);
}

void acpi_build(uint8_t page[ACPI_SIZE], uint32_t vcpus)
{
	memset(page, 0, ACPI_SIZE);
	build_madt(page + MADT, vcpus);
	finish_table(page + DSDT, "DSDT", HEADER_LENGTH, 2);

	put(page + FADT + 109, FADT_NO_VGA | FADT_NO_CMOS_RTC, 2);
	put(page + FADT + 112, FADT_HARDWARE_REDUCED, 4);
	put(page + FADT + 140, ACPI_ADDRESS + DSDT, 8);
	finish_table(page + FADT, "FACP", FADT_LENGTH, 5);

	put(page + XSDT + HEADER_LENGTH, ACPI_ADDRESS + FADT, 8);
	put(page + XSDT + HEADER_LENGTH + 8, ACPI_ADDRESS + MADT, 8);
	finish_table(page + XSDT, "XSDT", XSDT_LENGTH, 1);

	put_text(page + RSDP, "RSD PTR ");
	put_text(page + RSDP + 9, "CHAOS ");
	page[RSDP + 15] = 2;
	put(page + RSDP + 20, RSDP_LENGTH, 4);
	put(page + RSDP + 24, ACPI_ADDRESS + XSDT, 8);
	put_checksum(page + RSDP, RSDP_V1_LENGTH, 8);
	put_checksum(page + RSDP, RSDP_LENGTH, 32);
}
