// SPDX-License-Identifier: BSD-2-Clause
#include "config_checks.h"

#include <json-c/json.h>

#include "base/cleanup.h"

static struct json_object *config_json(const struct chaos_config *config)
{
	cleanup_free char *text = chaos_config_json(config, NULL);

	return text ? json_tokener_parse(text) : NULL;
}

static struct json_object *member_of(struct json_object *json, char *key)
{
	char *dot = strchr(key, '.');

	if (dot) {
		json = json_object_object_get(json, *key == 'v' ? "vifs" : "disks");
		json = json_object_array_get_idx(json, dot[-1] - '0');
		key = dot + 1;
	}
	if (!json_object_object_get_ex(json, key, &json))
		fail_msg("the JSON has no %s", key);
	return json;
}

static void check_line(struct json_object *json, char *value)
{
	char *key = strsep(&value, "="), got[4096];
	struct json_object *member = member_of(json, key);

	if (!member) {
		snprintf(got, sizeof(got), "null");
	} else if (!strcmp(key, "vifs") || !strcmp(key, "disks")) {
		snprintf(got, sizeof(got), "%zu", json_object_array_length(member));
	} else if (json_object_is_type(member, json_type_array)) {
		const char *text = json_object_to_json_string_ext(member, JSON_C_TO_STRING_PLAIN);

		snprintf(got, sizeof(got), "%.*s", (int)strlen(text) - 2, text + 1);
	} else {
		snprintf(got, sizeof(got), "%s", json_object_get_string(member));
	}
	if (!value || strcmp(got, value) != 0)
		fail_msg("%s is <%s>, not <%s>", key, got, value ? value : "");
}

void check_answer(const struct chaos_config *config, const char *want)
{
	struct json_object *json = config_json(config);
	char *copy = strdup(want), *rest = copy, *line;

	while ((line = strsep(&rest, "\n")))
		if (*line)
			check_line(json, line);
	free(copy);
	json_object_put(json);
}

static void check_same_cpus(const struct chaos_config *a, const struct chaos_config *b)
{
	assert_int_equal(a->cpus.count, b->cpus.count);
	assert_int_equal(a->cpus.is_shared, b->cpus.is_shared);
	for (uint32_t i = 0; i < a->cpus.count; i++)
		assert_memory_equal(&a->cpus.sets[i], &b->cpus.sets[i], sizeof(a->cpus.sets[i]));
}

void check_same_text(const struct chaos_config *config, const char *want)
{
	struct chaos_config *copy = chaos_config_copy(config, NULL);
	char *text = chaos_config_format(copy, NULL);

	assert_string_equal(text, want);
	free(text);
	chaos_config_free(copy);
}

void check_round_trip(const struct chaos_config *config)
{
	struct json_tokener *tokener = json_tokener_new();
	struct json_object *before = config_json(config), *after, *reread;
	struct chaos_error error = NO_ERROR_YET;
	char *text = config_format(config, &error);
	struct chaos_config *again = text ? chaos_config_parse(text, "text", NULL, &error) : NULL;

	if (!again) {
		fail_msg("%s\n%s", error.message, text ? text : "");
		abort();
	}
	assert_in_range(strlen(text), 1, CONFIG_TEXT_MAX);
	check_same_cpus(config, again);
	check_same_text(again, text);
	after = config_json(again);
	assert_string_equal(json_object_to_json_string(before), json_object_to_json_string(after));

	/* Not JSON_TOKENER_STRICT, with which json-c 0.18 refuses every character past ASCII. */
	json_tokener_set_flags(tokener, JSON_TOKENER_VALIDATE_UTF8);
	reread = json_tokener_parse_ex(tokener, json_object_to_json_string(before), -1);
	assert_true(reread && json_object_equal(before, reread));

	json_object_put(reread);
	json_object_put(after);
	json_object_put(before);
	json_tokener_free(tokener);
	chaos_config_free(again);
	free(text);
}

void check_accepted(const char *text, const char *const *overrides, const char *want)
{
	struct chaos_error error;
	struct chaos_config *config = chaos_config_parse(text, "web.cfg", overrides, &error);

	if (!config) {
		fail_msg("<%.200s> was refused: %s", text, error.message);
		return;
	}
	check_answer(config, want);
	check_round_trip(config);
	chaos_config_free(config);
}

void check_refused(const char *text, const char *const *overrides, enum chaos_error_code code,
		   const char *words)
{
	struct chaos_error error = NO_ERROR_YET;

	if (chaos_config_parse(text, "web.cfg", overrides, &error))
		fail_msg("<%.200s> was accepted, not refused with <%s>", text, words);
	if (error.code != code || !strstr(error.message, words))
		fail_msg("got %d <%s>, not %d <%s>", error.code, error.message, code, words);
	assert_null(chaos_config_parse(text, "web.cfg", overrides, NULL));
}

const char *repeated(const char *head, const char *middle, size_t count, const char *tail)
{
	static char text[2 * CONFIG_FILE_MAX];
	char *end = stpcpy(text, head);

	while (count--)
		end = stpcpy(end, middle);
	stpcpy(end, tail);
	return text;
}

char *slurp(const char *path)
{
	FILE *file = fopen(path, "r");
	char *text = NULL;
	size_t size = 0;

	if (!file || getdelim(&text, &size, '\0', file) < 0) {
		fail_msg("cannot read %s", path);
		abort();
	}
	fclose(file);
	return text;
}
