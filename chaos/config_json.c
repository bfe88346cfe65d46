// SPDX-License-Identifier: BSD-2-Clause
#include "config_json.h"

#include <stdlib.h>

struct json_object *config_json(const struct chaos_config *config)
{
	char *text = chaos_config_json(config, NULL);
	struct json_object *object = text ? json_tokener_parse(text) : NULL;

	free(text);
	return object;
}
