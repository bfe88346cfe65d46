/* SPDX-License-Identifier: BSD-2-Clause */
#ifndef CHAOS_VERBS_H
#define CHAOS_VERBS_H

#include "command.h"

/* In the order of the help. It ends with NULL. */
extern const struct verb *const verbs[];

#endif
