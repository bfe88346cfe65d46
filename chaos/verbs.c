// SPDX-License-Identifier: BSD-2-Clause
/* Every verb. Each is defined, with its options, beside the code that runs it. */
#include "verbs.h"

extern const struct verb verb_create, verb_config;
extern const struct verb verb_list;
extern const struct verb verb_destroy, verb_shutdown, verb_pause, verb_unpause;
extern const struct verb verb_logs;
extern const struct verb verb_save, verb_restore;
extern const struct verb verb_pool_add, verb_pool_list, verb_pool_remove;

/* clang-format off */
const struct verb *const verbs[] = {
	&verb_create, &verb_config,
	&verb_list,
	&verb_destroy, &verb_shutdown, &verb_pause, &verb_unpause,
	&verb_logs,
	&verb_save, &verb_restore,
	&verb_pool_add, &verb_pool_list, &verb_pool_remove,
	NULL,
};
/* clang-format on */
