/* SPDX-License-Identifier: BSD-2-Clause */
/* What no two guests can have at once, as their configs tell it. */
#ifndef DEVICE_CLAIMS_H
#define DEVICE_CLAIMS_H

#include <stdbool.h>

#include "config/config.h"

/* Zero it to start. */
struct claims {
	struct claim *first;
};

/* Add all that a config claims, or refuse it and add nothing. Messages call it `owner`. */
int claims_add(struct claims *claims, const struct chaos_config *config, const char *owner,
	       struct chaos_error *error);
void claims_release(struct claims *claims);

/* For a device class. `what` names the thing in a message, where the key would not. */
struct claimant;
int claim_key(const struct claimant *claimant, const char *key, const char *what, bool is_shared);
__attribute__((format(printf, 2, 3))) int claim_named(const struct claimant *claimant,
						      const char *format, ...);

#endif
