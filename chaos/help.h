/* SPDX-License-Identifier: BSD-2-Clause */
/* Help, made from the verbs' own tables. Each returns the exit status. */
#ifndef CHAOS_HELP_H
#define CHAOS_HELP_H

#include "command.h"

int help_all(void);
int help_verb(const struct verb *verb);

#endif
