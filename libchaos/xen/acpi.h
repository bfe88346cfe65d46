/* SPDX-License-Identifier: BSD-2-Clause */
/* The ACPI tables from which a PVH guest learns of its vCPUs. */
#ifndef XEN_ACPI_H
#define XEN_ACPI_H

#include <stdint.h>

#define ACPI_ADDRESS 0xfc000000U
#define ACPI_SIZE 4096

/* Fill in the page that goes at ACPI_ADDRESS. It starts with the RSDP. */
void acpi_build(uint8_t page[ACPI_SIZE], uint32_t vcpus);

#endif
