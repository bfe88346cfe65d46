// SPDX-License-Identifier: BSD-2-Clause
#include "config/image_name.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"

#define REGISTRY "docker.io/"
#define OFFICIAL "library/"
#define ALGORITHM "sha256:"
#define TAG_MAX 128

#define DIGITS "0123456789"
#define HEX DIGITS "abcdef"
#define LOWER DIGITS "abcdefghijklmnopqrstuvwxyz"
#define UPPER "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

const char *image_name_digits(const char *name)
{
	const char *digits = starts_with(name, ALGORITHM) ? name + strlen(ALGORITHM) : name;
	size_t count = strspn(digits, HEX);

	return !digits[count] && count >= IMAGE_ID_LEAST && count <= IMAGE_ID_DIGITS ? digits :
										       NULL;
}

static bool is_whole_id(const char *name)
{
	return strlen(image_name_digits(name) ?: "") == IMAGE_ID_DIGITS;
}

/* The length of "HOST[:PORT]/", or 0 if the name starts with its path. */
static size_t registry_length(const char *name)
{
	size_t length = strcspn(name, "/@");

	if (name[length] != '/')
		return 0;
	return strcspn(name, ".:" UPPER) < length || starts_with(name, "localhost/") ? length + 1 :
										       0;
}

static bool is_registry(const char *at)
{
	if (*at == '[') {
		at += 1 + strspn(at + 1, HEX "ABCDEF:");
		if (*at++ != ']')
			return false;
	} else if (strspn(at, LOWER UPPER)) {
		at += strspn(at, LOWER UPPER ".-");
	} else {
		return false;
	}
	if (*at == ':' && strspn(at + 1, DIGITS))
		at += 1 + strspn(at + 1, DIGITS);
	return *at == '/';
}

/* Words with one separator between each two. Returns where they end, or NULL. */
static const char *skip_path(const char *at)
{
	while (strspn(at, LOWER)) {
		at += strspn(at, LOWER);
		if (starts_with(at, "__"))
			at += 2;
		else if (*at == '-')
			at += strspn(at, "-");
		else if (*at == '.' || *at == '_' || *at == '/')
			at++;
		else
			return at;
	}
	return NULL;
}

/* What follows the path, as it is kept: a digest wins over a tag. NULL if it is neither. */
static const char *version_of(const char *end)
{
	size_t tag = *end == ':' ? strspn(end + 1, LOWER UPPER "_.-") : 0;
	const char *rest = tag ? end + 1 + tag : end;

	if (tag && (tag > TAG_MAX || end[1] == '.' || end[1] == '-'))
		return NULL;
	if (!*rest)
		return tag ? end : ":latest";
	return starts_with(rest, "@" ALGORITHM) && is_whole_id(rest + 1) ? rest : NULL;
}

int image_name_expand(const char *name, char full[IMAGE_NAME_SIZE], struct chaos_error *error)
{
	size_t length = registry_length(name);
	const char *path = name + length, *end = skip_path(path);
	const char *version = end ? version_of(end) : NULL, *registry = name;
	bool is_default =
		!length || starts_with(name, REGISTRY) || starts_with(name, "index." REGISTRY);

	if (is_whole_id(name))
		return error_invalid(error, "\"%s\" is an image's id, and cannot be a name", name);
	if (!version || (length && !is_registry(name)))
		return error_invalid(
			error,
			"\"%.200s\" is not an image's name, which is [REGISTRY/]PATH[:TAG][@DIGEST] with the path in lower case",
			name);
	if (is_default) {
		registry = memchr(path, '/', end - path) ? REGISTRY : REGISTRY OFFICIAL;
		length = strlen(registry);
	}
	if (snprintf(full, IMAGE_NAME_SIZE, "%.*s%.*s%s", (int)length, registry, (int)(end - path),
		     path, version) >= IMAGE_NAME_SIZE)
		return error_invalid(error, "an image's name has at most %d bytes, written in full",
				     IMAGE_NAME_SIZE - 1);
	return 0;
}

const char *image_name_shorten(const char *full)
{
	const char *path = full + strlen(REGISTRY);

	if (!starts_with(full, REGISTRY) || registry_length(path))
		return full;
	if (starts_with(path, OFFICIAL) && !strchr(path + strlen(OFFICIAL), '/'))
		return path + strlen(OFFICIAL);
	return path;
}

int config_check_image(const char *name, struct chaos_error *error)
{
	char full[IMAGE_NAME_SIZE];

	return image_name_digits(name) ? 0 : image_name_expand(name, full, error);
}
