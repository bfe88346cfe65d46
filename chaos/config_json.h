/* SPDX-License-Identifier: BSD-2-Clause */
#ifndef CHAOS_CONFIG_JSON_H
#define CHAOS_CONFIG_JSON_H

#include <json-c/json.h>

#include "chaos.h"

/* What `chaos config` prints, or NULL if memory ran out. Free with json_object_put(). */
struct json_object *config_json(const struct chaos_config *config);

#endif
