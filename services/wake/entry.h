/* SPDX-License-Identifier: BSD-2-Clause */
/* Making one service of one config. */
#ifndef WAKE_ENTRY_H
#define WAKE_ENTRY_H

#include "catalog.h"

/* Fills in all but the tap. After a failure too, the caller frees the config. */
int entry_load(struct listing *entry, const char *path);

#endif
