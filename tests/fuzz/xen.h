/* SPDX-License-Identifier: BSD-2-Clause */
/* Stands in for the rest of what a restore asks of Xen, and for libxenguest. */
#ifndef FUZZ_XEN_H
#define FUZZ_XEN_H

#include "guest/shell.h"
#include "records.h"

void xen_reset(void);
/* Check that Xen was given just what the next records hold, up to and with SAVE_END. */
void xen_check(struct records *records, const struct shell *shell);

#endif
