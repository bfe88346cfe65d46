// SPDX-License-Identifier: BSD-2-Clause
/* The config of a guest's child. */
#include <string.h>

#include "base/error.h"
#include "config/resolve.h"
#include "config/stated.h"
#include "guest/fork.h"

#define ORIGIN "the parent's config"

/* A config without "baked" cannot hold it, so it is read as if it had. */
static bool is_userdata(const char *override)
{
	override += strspn(override, " \t");
	return syntax_key_length(override) == strlen("userdata") &&
	       !strncmp(override, "userdata", strlen("userdata"));
}

static struct chaos_config *parse(const char *text, const char *const *overrides,
				  struct chaos_error *error)
{
	const char *userdata[2] = { NULL };
	cleanup_config struct chaos_config *holder = NULL;
	cleanup_free const char **rest = NULL;
	struct chaos_config *config;
	size_t count = 0, kept = 0;

	while (overrides && overrides[count])
		count++;
	rest = allocate((count + 1) * sizeof(*rest), error);
	if (!rest)
		return NULL;
	for (size_t i = 0; i < count; i++)
		*(is_userdata(overrides[i]) ? userdata : &rest[kept++]) = overrides[i];
	if (*userdata) {
		holder = config_parse("baked = 'any'", ORIGIN, userdata, error);
		if (!holder)
			return NULL;
	}
	config = config_parse(text, ORIGIN, rest, error);
	if (config && holder) {
		free(config->userdata);
		config->userdata = take_pointer(holder->userdata);
	}
	return config;
}

/* Or each generation would make the line longer. */
static void drop_replaced(char *line, size_t inherited, const char *key)
{
	char *word, *end, kept = line[inherited];

	if (!stated_word(line + inherited, key))
		return;
	line[inherited] = '\0';
	word = (char *)stated_word(line, key);
	line[inherited] = kept;
	if (!word)
		return;
	word -= strlen(key);
	end = word + strcspn(word, " ");
	memset(word, ' ', end - word);
}

static void squeeze(char *line)
{
	bool is_quoted = false;
	char *to = line;

	for (const char *from = line; *from; from++) {
		is_quoted ^= *from == '"';
		if (*from != ' ' || is_quoted || (to > line && to[-1] != ' '))
			*to++ = *from;
	}
	*to = '\0';
}

static int check_changes(struct chaos_config *config, const struct chaos_config *model,
			 struct chaos_error *error)
{
	const char *inherited = model->cmdline ?: "";
	struct chaos_config same = *config;
	const char *part;

	same.userdata = model->userdata;
	if (!strncmp(config->cmdline ?: "", inherited, strlen(inherited)))
		same.cmdline = model->cmdline;
	part = changed_part(model, &same);
	if (part)
		return error_invalid(error, "a child's %s cannot change", part);
	if (config->image && config->userdata)
		return error_invalid(error, "a container has no user data (use chaos exec or cp)");
	if (config->name && strcmp(config->name, model->name) != 0)
		return error_invalid(error, "give a child's name by itself, not as name=");
	if (config->cmdline && config->cmdline[strlen(inherited)]) {
		drop_replaced(config->cmdline, strlen(inherited), "ip=");
		drop_replaced(config->cmdline, strlen(inherited), "ip6=");
		squeeze(config->cmdline);
	}
	return 0;
}

struct chaos_config *child_config(struct chaos_host *host, const struct chaos_config *parent,
				  const char *name, const char *const *overrides,
				  struct chaos_error *error)
{
	cleanup_config struct chaos_config *model = config_copy(parent, error);
	cleanup_config struct chaos_config *config = NULL;
	cleanup_free char *text = NULL;
	uint32_t listens;

	if (!model || config_check_name(name, error) ||
	    devices_do(&(struct devices){ host, .config = model }, DEVICE_DISOWN, error))
		return NULL;
	free(take_pointer(model->name));
	if (value_copy(&model->name, name, error))
		return NULL;
	model->uuid[0] = '\0';
	listens = model->listens.count;
	model->listens.count = 0;
	text = config_format(model, error);
	model->listens.count = listens;
	config = text ? parse(text, overrides, error) : NULL;
	if (!config || check_changes(config, model, error) ||
	    disk_fork_adapt(parent, config, error))
		return NULL;
	return take_pointer(config);
}
