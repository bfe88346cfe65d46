// SPDX-License-Identifier: BSD-2-Clause
/* The bootloader, its arguments, and what kernel and ramdisk mean beside it. */
#include "base/text.h"
#include "config/keys.h"

#define BLANKS " \t\n"

int bootloader_parse(const struct input *in)
{
	if (value_check_path(in->name, in->text, in->error))
		return -1;
	if (*in->text != '/' && strchr(in->text, '/'))
		return error_invalid(in->error,
				     "bootloader \"%.200s\" must be a name or an absolute path",
				     in->text);
	return *in->text ? value_copy(&in->config->bootloader, in->text, in->error) : 0;
}

static int keep_argument(const struct input *in, const char *text)
{
	size_t total = 0;

	if (!text_is_printable(text))
		return error_invalid(in->error, "bootloader_args must be printable UTF-8");
	if (value_copy(in->owner, text, in->error))
		return -1;
	for (uint32_t i = 0; i < in->config->bootloader_arg_count; i++)
		total += strlen(in->config->bootloader_args[i]);
	if (total > CONFIG_PATH_MAX)
		return error_invalid(in->error, "bootloader_args together are longer than %d bytes",
				     CONFIG_PATH_MAX);
	return 0;
}

/* As in xl, a string in the list's place is split into words. */
static int parse_argument(const struct input *in)
{
	char *rest, *word;

	if (in->in_brackets)
		return keep_argument(in, in->text);
	word = strtok_r(in->text, BLANKS, &rest);
	if (!word) {
		in->config->bootloader_arg_count--;
		return 0;
	}
	if (keep_argument(in, word))
		return -1;
	while ((word = strtok_r(NULL, BLANKS, &rest)))
		if (config_add_item(in->config, in->key->name, word, in->error))
			return -1;
	return 0;
}

static void format_argument(struct output *out, const void *item)
{
	output_escaped(out, "", *(char *const *)item);
}

const struct item_class bootloader_arg_items = {
	.size = sizeof(char *),
	.keys = (const struct key[]){ { .type = KEY_TEXT }, { 0 } },
	.parse = parse_argument,
	.format = format_argument,
};

/* It goes first, as the later of two options wins. */
static int make_argument(struct chaos_config *config, const char *option, char **path,
			 struct chaos_error *error)
{
	char argument[CONFIG_PATH_MAX + 16], **all, *added;

	if (!*path)
		return 0;
	snprintf(argument, sizeof(argument), "%s=%s", option, *path);
	free(take_pointer(*path));
	if (config_add_item(config, "bootloader_args", argument, error))
		return -1;
	all = config->bootloader_args;
	added = all[config->bootloader_arg_count - 1];
	memmove(all + 1, all, (config->bootloader_arg_count - 1) * sizeof(*all));
	all[0] = added;
	return 0;
}

int bootloader_settle(struct chaos_config *config, const struct settings *settings,
		      struct chaos_error *error)
{
	if (config->baked)
		free(take_pointer(config->bootloader));
	if (!config->bootloader) {
		while (config->bootloader_arg_count)
			config_remove_item(config, "bootloader_args", 0);
		config->bootloader_timeout_s = 0;
		return 0;
	}
	if (make_argument(config, "--ramdisk", &config->ramdisk, error) ||
	    make_argument(config, "--kernel", &config->kernel, error))
		return place_prefix(error, settings_find(settings, "bootloader")->place);
	return 0;
}
