/* SPDX-License-Identifier: BSD-2-Clause */
/* The keys of a guest that runs a container image. */
#ifndef CONFIG_CONTAINER_H
#define CONFIG_CONTAINER_H

#include "config/resolve.h"

#define CONFIG_VOLUME_NAME_MAX 100

struct input;

/* container.c */
extern const struct item_class argument_items, variable_items;

int container_parse_image(const struct input *in);
int container_parse_user(const struct input *in);
int container_parse_workdir(const struct input *in);
/* Give a config with `image` its defaults, or refuse one that has the other keys without it. */
int container_settle(struct chaos_config *config, const struct settings *settings,
		     struct chaos_error *error);
/* Make it a config without those keys. */
void container_clear(struct chaos_config *config);

int config_check_variable(const char *variable, struct chaos_error *error);
int config_check_workdir(const char *path, struct chaos_error *error);

/* volumes.c. An item is kept as its text: SOURCE:PATH, SOURCE:PATH:ro or PATH. */
extern const struct item_class volume_items;

struct config_volume {
	char source[CONFIG_PATH_MAX + 1], path[CONFIG_PATH_MAX + 1];
	bool is_named; /* and else any source is the host's directory or file */
	bool writable;
};

/* For an item that has been parsed. */
void config_split_volume(struct config_volume *volume, const char *text);
int config_check_volume_name(const char *name, struct chaos_error *error);

#endif
