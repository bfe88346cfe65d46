// SPDX-License-Identifier: BSD-2-Clause
/* A command's options, as records for the agent. */
#include <ctype.h>
#include <limits.h>
#include <sys/resource.h>

#include "api/process.h"
#include "base/text.h"
#include "config/container.h"

#define GROUPS_MAX 64
#define OOM_SCORE_MAX 1000

/* Whether it has so many numbers between colons, and none above `highest`. */
static bool has_numbers(const char *text, int least, int most, uint64_t highest)
{
	int count = 0;

	for (char *end; *text; text = end + (*end == ':' && end[1]), count++) {
		errno = 0;
		if (!isdigit((unsigned char)*text) || strtoull(text, &end, 0) > highest || errno ||
		    (*end && *end != ':'))
			return false;
	}
	return count >= least && count <= most;
}

static bool is_switch(const char *text)
{
	return !strcmp(text, "0") || !strcmp(text, "1");
}

static bool is_groups(const char *text)
{
	return has_numbers(text, 0, GROUPS_MAX, UINT32_MAX - 1);
}

static bool is_umask(const char *text)
{
	return has_numbers(text, 1, 1, 0777);
}

static bool is_rlimit(const char *text)
{
	return has_numbers(text, 3, 3, UINT64_MAX) && strtoull(text, NULL, 0) < RLIM_NLIMITS;
}

static bool is_capabilities(const char *text)
{
	return has_numbers(text, 5, 5, UINT64_MAX);
}

static bool is_oom_score(const char *text)
{
	return has_numbers(text + (*text == '-'), 1, 1, OOM_SCORE_MAX);
}

static bool is_host_name(const char *text)
{
	return *text && strlen(text) <= HOST_NAME_MAX && text_is_printable(text);
}

static bool is_sysctl(const char *text)
{
	return *text != '=' && strchr(text, '=') && !memmem(text, strcspn(text, "="), "..", 2);
}

static bool is_path(const char *text)
{
	return *text == '/' && strlen(text) < PATH_MAX;
}

static bool is_tmpfs(const char *text)
{
	const char *colon = strchr(text, ':');

	return colon && is_path(colon + 1) && colon[2];
}

static bool is_restriction(const char *text)
{
	size_t length;

	for (;; text += length + 1) {
		length = strcspn(text, ",:");
		if (!length ||
		    !words_contain("ro nosuid nodev noexec", formatted("%.*s", (int)length, text)))
			return false;
		if (text[length] != ',')
			return text[length] && is_path(text + length + 1);
	}
}

static const struct confine {
	const char *name;
	bool (*is_valid)(const char *text);
	const char *form;
	bool is_for_first; /* only for a container's own command */
} confines[] = {
	{ "groups", is_groups, "up to 64 numbers between colons", false },
	{ "umask", is_umask, "a number up to 0777", false },
	{ "rlimit", is_rlimit, "RESOURCE:SOFT:HARD", false },
	{ "capabilities", is_capabilities, "five masks between colons", false },
	{ "no_new_privileges", is_switch, "0 or 1", false },
	{ "oom_score_adj", is_oom_score, "a number from -1000 to 1000", false },
	{ "hostname", is_host_name, "1 to 64 bytes of text", true },
	{ "sysctl", is_sysctl, "PATH=VALUE", true },
	{ "tmpfs", is_tmpfs, "OPTIONS:/PATH", true },
	{ "mask", is_path, "an absolute path", true },
	{ "restrict", is_restriction, "any of ro,nosuid,nodev,noexec and then :/PATH", true },
};

static int add_confine(struct output *records, const char *name, const char *value, bool is_first,
		       struct chaos_error *error)
{
	const struct confine *confine = confines;

	while (confine < confines + COUNT_OF(confines) && strcmp(confine->name, name) != 0)
		confine++;
	if (confine == confines + COUNT_OF(confines))
		return error_invalid(error, "a command has no option \"%.64s\"", name);
	if (confine->is_for_first && !is_first)
		return error_invalid(error, "option %s is only for a container's own command",
				     name);
	if (!confine->is_valid(value))
		return error_invalid(error, "option %s is %s, not \"%.200s\"", name, confine->form,
				     value);
	output_text(records, "confine=");
	records_add(records, name, value);
	return 0;
}

static int add_option(struct output *records, const char *name, const char *value, bool is_first,
		      struct chaos_error *error)
{
	if (!value)
		return error_invalid(error, "option %.64s has no value", name);
	if (!words_contain("env user workdir", name))
		return add_confine(records, name, value, is_first, error);
	if ((!strcmp(name, "env") && config_check_variable(value, error)) ||
	    (!strcmp(name, "workdir") && config_check_workdir(value, error)))
		return -1;
	records_add(records, name, value);
	return 0;
}

int process_add_options(struct output *records, const char *const *options, bool is_first,
			struct chaos_error *error)
{
	for (; options && *options; options += 2)
		if (add_option(records, options[0], options[1], is_first, error))
			return -1;
	return 0;
}
