/* SPDX-License-Identifier: BSD-2-Clause */
/* The command line that one of our guests is given. */
#ifndef GUEST_CMDLINE_H
#define GUEST_CMDLINE_H

#include "config/config.h"

/*
 * The config's own, followed by the words from which the guest sets up its first vif, if that is on
 * a managed network. They come last, as the last of each wins.
 */
int cmdline_with_address(const struct chaos_config *config, char line[CONFIG_CMDLINE_MAX + 1],
			 struct chaos_error *error);

#endif
