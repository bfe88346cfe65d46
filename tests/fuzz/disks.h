/* SPDX-License-Identifier: BSD-2-Clause */
/* Stands in for the layers that a stream's disks are written to. */
#ifndef FUZZ_DISKS_H
#define FUZZ_DISKS_H

#include "records.h"

/* Check that the layers have just what these records say, up to SAVE_END. */
void disks_check(struct records records);
/* After each input. */
void disks_reset(void);

#endif
