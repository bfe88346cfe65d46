/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * What chaos-oci tells libchaos, one in each packet. A program with an older library may start a
 * newer chaos-oci, so this never changes.
 */
#ifndef FORMAT_OCI_REPORT_H
#define FORMAT_OCI_REPORT_H

#include "chaos.h"
#include "format/image.h"

enum oci_report_kind {
	OCI_PROGRESS,
	OCI_FOUND, /* a pull knows the id, and waits for a byte before it downloads */
	OCI_DONE,
	OCI_FAILED,
};

struct oci_report {
	uint64_t done, total;
	uint32_t kind;
	struct chaos_error error;
	char id[IMAGE_ID_SIZE];
};

#endif
