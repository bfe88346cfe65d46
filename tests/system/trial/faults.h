/* SPDX-License-Identifier: BSD-2-Clause */
/* Stands between the libraries and the C library, and makes one of their calls go wrong. */
#ifndef TRIAL_FAULTS_H
#define TRIAL_FAULTS_H

#include <stdbool.h>

/* The call of that number from now, counted from 1, is to fail, or to meet SIGKILL. */
void fault_arm(long step, bool kills);
/* Returns the name of the call that failed, or NULL if there were too few. */
const char *fault_disarm(void);

#endif
