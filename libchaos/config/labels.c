// SPDX-License-Identifier: BSD-2-Clause
/* The "KEY=VALUE" items of labels, which mean nothing to chaos and which the guest never sees. */
#include "base/text.h"
#include "config/keys.h"

#define KEY_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-/"

/* The label whose key is the first `length` bytes of `key`, or NULL. */
static char **find_label(char **labels, uint32_t count, const char *key, size_t length)
{
	for (uint32_t i = 0; i < count; i++)
		if (strcspn(labels[i], "=") == length && !memcmp(labels[i], key, length))
			return &labels[i];
	return NULL;
}

const char *config_label(const struct chaos_config *config, const char *key)
{
	char **label = find_label(config->labels, config->label_count, key, strlen(key));

	return label ? *label + strlen(key) + 1 : NULL;
}

/* A key that is given again gets the new value, so that "labels+=" can change one label. */
static int parse_label(const struct input *in)
{
	struct chaos_config *config = in->config;
	size_t length = strspn(in->text, KEY_CHARACTERS), total = 0;
	char **earlier = find_label(config->labels, config->label_count - 1, in->text, length);

	if (!length || length > CONFIG_LABEL_KEY_MAX || in->text[length] != '=')
		return error_invalid(
			in->error,
			"a label is KEY=VALUE, with a key of 1 to %d letters, digits, \".\", \"_\", \"-\" and \"/\", not \"%.64s\"",
			CONFIG_LABEL_KEY_MAX, in->text);
	if (!text_is_printable(in->text))
		return error_invalid(in->error, "label \"%.200s\" must be printable UTF-8",
				     in->text);
	if (earlier) {
		free(*earlier);
		config->label_count--;
	}
	if (value_copy(earlier ?: in->owner, in->text, in->error))
		return -1;
	for (uint32_t i = 0; i < config->label_count; i++)
		total += strlen(config->labels[i]);
	if (total > CONFIG_LABEL_BYTES_MAX)
		return error_invalid(in->error, "the labels together are longer than %d bytes",
				     CONFIG_LABEL_BYTES_MAX);
	return 0;
}

static void format_label(struct output *out, const void *item)
{
	output_escaped(out, "", *(char *const *)item);
}

static void json_labels(struct output *out, const struct chaos_config *config)
{
	if (!config->label_count)
		return;
	output_next(out, "\"labels\":{");
	for (uint32_t i = 0; i < config->label_count; i++) {
		const char *label = config->labels[i], *equals = strchr(label, '=');

		output_next(out, "\"");
		output_bytes(out, label, equals - label);
		output_text(out, "\":\"");
		output_escaped(out, "", equals + 1);
		output_text(out, "\"");
	}
	output_text(out, "}");
}

const struct item_class label_items = {
	.size = sizeof(char *),
	.keys = (const struct key[]){ { .type = KEY_TEXT }, { 0 } },
	.parse = parse_label,
	.format = format_label,
	.json_list = json_labels,
};
