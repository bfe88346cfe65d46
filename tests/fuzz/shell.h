/* SPDX-License-Identifier: BSD-2-Clause */
/* Stands in for the steps that a restore shares with a create. */
#ifndef FUZZ_SHELL_H
#define FUZZ_SHELL_H

#include "guest/start.h"
#include "records.h"

/* Before each input. With `is_loaded`, the pool has an image shell for any guest that fits one. */
void shell_reset(bool is_loaded);
/* After it. Returns the shell as it was launched, or NULL. No other may be left. */
const struct shell *shell_launched(void);
bool shell_is_paused(void);
/* Check that the launched guest is that of the next records, from SAVE_GUEST to SAVE_END. */
void shell_check(struct records *records);

#endif
