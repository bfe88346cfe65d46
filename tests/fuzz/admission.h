/* SPDX-License-Identifier: BSD-2-Clause */
/* A migration's destination: its chaosd.conf, and a scratch folder for the paths in that. */
#ifndef FUZZ_ADMISSION_H
#define FUZZ_ADMISSION_H

#include "api/create.h"

/* Returns the host's folder of records, in which another process is busy with the guest "busy". */
int admission_setup(void);
/* The `admit` of struct reception. It checks whatever chaosd's policy lets in. */
int admission_admit(void *context, struct creation *creation, struct chaos_error *error);

#endif
