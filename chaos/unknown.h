/* SPDX-License-Identifier: BSD-2-Clause */
/* A word that is not exactly one of chaos's verbs. */
#ifndef CHAOS_UNKNOWN_H
#define CHAOS_UNKNOWN_H

#include "command.h"

/* The verb that it is short for, if it starts no other of chaos's or xl's. */
const struct verb *unknown_expand(const char *word);
/* Say what to do instead of a verb of xl, or what may have been meant. Returns the status. */
int unknown_refuse(const char *word);

#endif
