/* SPDX-License-Identifier: BSD-2-Clause */
/* What no two guests can have at once, as their configs tell it. */
#ifndef API_CLAIMS_H
#define API_CLAIMS_H

#include "config/config.h"

/* Zero it to start. */
struct claims {
	struct claim *first;
};

/* Add all that a config claims, or refuse it and add nothing. Messages call it `owner`. */
int claims_add(struct claims *claims, const struct chaos_config *config, const char *owner,
	       struct chaos_error *error);
void claims_release(struct claims *claims);

#endif
