// SPDX-License-Identifier: BSD-2-Clause
/*
 * One item of the p9 list. Two commas in a path stand for one, as they do for QEMU.
 *
 *	tag=data,path=/srv/data,security_model=none,access=ro
 */
#include "config/keys.h"

#define NO_QUOTA "limit the directory with its file system's quota, and remove it"

/* xl's other options, with the values that ask for what chaos does anyway. */
static const struct {
	const char *name, *harmless, *advice;
} others[] = {
	{ "security_model", "none", "files keep the guest's numeric owners, so write \"none\"" },
	{ "type", "qemu xen_9pfsd", "chaos has its own server, so remove it" },
	{ "backend", "0 Domain-0 dom0", "back ends run in Domain-0, so remove it" },
	{ "max-files", "0", NO_QUOTA },
	{ "max-space", "0", NO_QUOTA },
	{ "max-open-files", "0", "every share has the same limit, so remove it" },
	{ "auto-delete", "0", "chaos never removes a guest's files, so remove it" },
};

struct spec {
	const char *tag, *path, *access; /* NULL until given */
};

static int refuse_unknown(const char *name, struct chaos_error *error)
{
	struct suggestion suggestion = { .typo = name };

	suggestion_offer(&suggestion, "tag path access");
	for (size_t i = 0; i < COUNT_OF(others); i++)
		suggestion_offer(&suggestion, others[i].name);
	suggestion_offer_for(&suggestion, "path", "target source");
	suggestion_offer_for(&suggestion, "access", "mode readonly");
	return error_invalid(error, "unknown p9 option \"%.64s\"%s", name,
			     *suggestion.hint ? suggestion.hint : ": remove it");
}

static const char **part_named(struct spec *spec, const char *name)
{
	if (!strcmp(name, "tag"))
		return &spec->tag;
	if (!strcmp(name, "path"))
		return &spec->path;
	return strcmp(name, "access") ? NULL : &spec->access;
}

static int apply(struct spec *spec, const char *name, const char *value, struct chaos_error *error)
{
	const char **part = part_named(spec, name);

	if (part) {
		*part = value;
		return 0;
	}
	for (size_t i = 0; i < COUNT_OF(others); i++) {
		if (strcmp(name, others[i].name) != 0)
			continue;
		if (!*value || words_contain(others[i].harmless, value))
			return 0;
		return error_unsupported(error, "p9 option %s=%.64s is not supported: %s", name,
					 value, others[i].advice);
	}
	return refuse_unknown(name, error);
}

/* As strsep() at a comma, but a pair of them becomes one in the result. */
static char *take_path(char **text)
{
	char *path = *text, *to = path, *from = path;

	for (; *from && (*from != ',' || from[1] == ','); from += 1 + (*from == ','))
		*to++ = *from;
	*text = *from ? from + 1 : NULL;
	*to = '\0';
	return path;
}

static int read_spec(struct spec *spec, char *text, struct chaos_error *error)
{
	while (text && *(text += strspn(text, ", \t\r\n"))) {
		bool has_value = text[strcspn(text, "=,")] == '=';
		char *name = value_trim(strsep(&text, "=,")), *value;
		const char **part = part_named(spec, name);

		if (!has_value)
			return error_invalid(
				error,
				"p9 option \"%.64s\" has no value: write as in \"tag=data,path=/srv/data,access=ro\"",
				name);
		value = part == &spec->path ? take_path(&text) : value_trim(strsep(&text, ","));
		if (part && *part)
			return error_invalid(error, "p9 %s is given twice", name);
		if (apply(spec, name, value, error))
			return -1;
	}
	return 0;
}

static int set_tag(const struct chaos_config *config, struct config_share *share, const char *tag,
		   struct chaos_error *error)
{
	if (!*tag)
		return error_invalid(error, "p9 has no tag: add one, as in \"tag=data\"");
	if (strlen(tag) > CONFIG_SHARE_TAG_MAX || tag[strspn(tag, NOXS_CONDUIT_NAME_CHARACTERS)])
		return error_invalid(
			error,
			"a p9 tag is 1 to %d letters, digits, \".\", \"_\" and \"-\", not \"%.64s\"",
			CONFIG_SHARE_TAG_MAX, tag);
	for (const struct config_share *other = config->shares; other < share; other++)
		if (!strcmp(other->tag, tag))
			return error_invalid(error, "two p9 items have the tag \"%s\"", tag);
	memcpy(share->tag, tag, strlen(tag) + 1);
	return 0;
}

static int check_paths(const struct chaos_config *config, struct chaos_error *error)
{
	size_t total = 0;

	for (uint32_t i = 0; i < config->share_count; i++) {
		if (value_check_path("p9", config->shares[i].path, error))
			return -1;
		total += strlen(config->shares[i].path);
	}
	if (total > CONFIG_PATH_MAX)
		return error_invalid(error, "the p9 paths together are longer than %d bytes",
				     CONFIG_PATH_MAX);
	return 0;
}

static int parse_share(const struct input *in)
{
	static const char *const accesses[] = { "rw", "w", "ro", "r", NULL };
	struct config_share *share = in->owner;
	struct spec spec = { 0 };
	uint32_t access;

	if (read_spec(&spec, in->text, in->error))
		return -1;
	for (const struct setting *option = in->options; option; option = option->next)
		if (apply(&spec, option->key, option->values->text, in->error))
			return -1;
	if (set_tag(in->config, share, spec.tag ?: "", in->error) ||
	    value_choice("p9 access", spec.access && *spec.access ? spec.access : "rw", accesses,
			 &access, in->error))
		return -1;
	share->writable = strchr(accesses[access], 'w');
	if (!spec.path || !*spec.path)
		return error_invalid(in->error, "p9 \"%s\" has no path", share->tag);
	return value_copy(&share->path, spec.path, in->error) ?: check_paths(in->config, in->error);
}

/* xl demands the security model, and knows no access. */
static void format_share(struct output *out, const void *item)
{
	const struct config_share *share = item;

	output_escaped(out, "tag=", share->tag);
	output_text(out, ",security_model=none");
	output_text(out, share->writable ? ",path=" : ",access=ro,path=");
	for (const char *at = share->path; *at; at++)
		output_escaped(out, *at == ',' ? "," : "", (char[]){ *at, '\0' });
}

int config_add_share(struct chaos_config *config, const char *tag, const char *path, bool writable,
		     struct chaos_error *error)
{
	struct config_share share = { .writable = writable };
	struct output spec;
	int result;

	if (set_tag(&(struct chaos_config){ .shares = &share }, &share, tag, error) ||
	    value_check_path("p9", path, error))
		return -1;
	spec = output_new(false);
	output_escaped(&spec, "tag=", tag);
	output_text(&spec, writable ? ",path=" : ",access=ro,path=");
	for (const char *at = path; *at; at++)
		output_bytes(&spec, *at == ',' ? ",," : at, 1 + (*at == ','));
	result = spec.text ? config_add_item(config, "p9", spec.text, error) :
			     error_no_memory(error);
	free(spec.text);
	return result;
}

#define AT(kind, member) MEMBER(kind, struct config_share, member)

static const struct key members[] = {
	{ "tag", AT(KEY_WORD, tag) },
	{ "path", AT(KEY_TEXT, path), .path = "a shared file" },
	{ "access", AT(KEY_CHOICE, writable),
	  .choices = (const char *const[]){ "ro", "rw", NULL } },
	{ 0 },
};

const struct item_class share_items = {
	.size = sizeof(struct config_share),
	.keys = members,
	.parse = parse_share,
	.format = format_share,
	.check_paths = check_paths,
};
