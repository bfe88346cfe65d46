/* SPDX-License-Identifier: BSD-2-Clause */
/* A migration's destination: its chaosd.conf, and a scratch folder for the paths in that. */
#ifndef FUZZ_ADMISSION_H
#define FUZZ_ADMISSION_H

#include "format/files.h"

void admission_setup(void);
/* These two are for struct reception. They check whatever chaosd's policy lets in. */
int admission_admit(void *context, const struct chaos_config *config, struct chaos_error *error);
extern const struct opener admission_opener;

#endif
