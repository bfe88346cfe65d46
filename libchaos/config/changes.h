/* SPDX-License-Identifier: BSD-2-Clause */
/* What a restore may change in a saved guest's config. */
#ifndef CONFIG_CHANGES_H
#define CONFIG_CHANGES_H

#include "config/config.h"

/* The name of a changed part that the guest has already seen and would not look at again, or NULL.
 */
const char *changed_part(const struct chaos_config *saved, const struct chaos_config *config);

#endif
