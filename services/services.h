/* SPDX-License-Identifier: BSD-2-Clause */
/* What every service includes: libchaos with clean-ups for its handles, and the log. */
#ifndef SERVICES_H
#define SERVICES_H

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/cleanup.h"
#include "chaos.h"
#include "log.h"

#define EXIT_USAGE 2
#define UNUSED __attribute__((unused))

DEFINE_CLEANUP(free_guest_at, struct chaos_guest, chaos_guest_free)
DEFINE_CLEANUP(free_guests_at, struct chaos_guest *, chaos_guest_list_free)
DEFINE_CLEANUP(free_config_at, struct chaos_config, chaos_config_free)
DEFINE_CLEANUP(free_settings_at, struct chaos_settings, chaos_settings_free)
DEFINE_CLEANUP(free_info_at, struct chaos_info, chaos_info_free)
#define cleanup_guest cleanup(free_guest_at)
#define cleanup_guests cleanup(free_guests_at)
#define cleanup_config cleanup(free_config_at)
#define cleanup_settings cleanup(free_settings_at)

#endif
