// SPDX-License-Identifier: BSD-2-Clause
/* The names in conduit_listen and conduit_connect. */
#include <string.h>

#include "config/resolve.h"

int config_check_conduit(const char *name, struct chaos_error *error)
{
	if (*name && strlen(name) < NOXS_CONDUIT_NAME_SIZE &&
	    !name[strspn(name, NOXS_CONDUIT_NAME_CHARACTERS)])
		return 0;
	return error_invalid(
		error,
		"a conduit's name is 1 to %d letters, digits, \".\", \"_\" and \"-\", not \"%.64s\"",
		NOXS_CONDUIT_NAME_SIZE - 1, name);
}

static int add(struct config_conduits *conduits, char *text, struct chaos_error *error)
{
	const char *name = value_trim(text);

	if (config_check_conduit(name, error))
		return -1;
	for (uint32_t i = 0; i < conduits->count; i++)
		if (!strcmp(conduits->names[i], name))
			return error_invalid(error, "conduit \"%s\" is listed twice", name);
	memcpy(conduits->names[conduits->count++], name, strlen(name) + 1);
	return 0;
}

int listen_add(struct chaos_config *config, char *text, struct chaos_error *error)
{
	return add(&config->listens, text, error);
}

int connect_add(struct chaos_config *config, char *text, struct chaos_error *error)
{
	return add(&config->connects, text, error);
}
