// SPDX-License-Identifier: BSD-2-Clause
#include "store/xenstore/query.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

#define NUMBER_SIZE 24
#define LISTING_TRIES 100

/* Names, each with its NUL. */
struct listing {
	char *text;
	size_t size;
	char generation[NUMBER_SIZE];
};

int query_call(struct xenstore_link *link, enum xsd_sockmsg_type type, const char *const *arguments,
	       struct xenstore_reply *reply)
{
	if (!xenstore_link_call(link, type, arguments, reply))
		return 0;
	if (link->fd >= 0 || errno == ECONNREFUSED || errno == ERRNO_XENSTORED_SILENT)
		return -1;
	return xenstore_link_call(link, type, arguments, reply);
}

bool query_read(struct xenstore_link *link, const char *path, char *value, size_t size)
{
	struct xenstore_reply reply;

	if (query_call(link, XS_READ, (const char *[]){ path, NULL }, &reply))
		return false;
	if (reply.header.len >= size) {
		errno = E2BIG;
		return false;
	}
	memcpy(value, reply.text, reply.header.len + 1);
	return true;
}

static char **split(const char *text, size_t size, unsigned int *count)
{
	unsigned int found = 0;
	char **names, *copy;

	for (size_t at = 0; at < size; at += strlen(text + at) + 1)
		found++;
	names = malloc(found * sizeof(*names) + size + 1);
	if (!names)
		return NULL;
	copy = memcpy(names + found, text, size);
	copy[size] = '\0';
	for (*count = 0; *count < found; copy += strlen(copy) + 1)
		names[(*count)++] = copy;
	return names;
}

/*
 * A part starts with the folder's generation, and the last one ends with an empty name. Returns 1
 * for the last. If the folder has changed, the listing starts again.
 */
static int add_part(struct listing *listing, const struct xenstore_reply *part)
{
	size_t skipped = strlen(part->text) + 1, size = part->header.len - skipped;
	const char *names = part->text + skipped;
	bool is_last;
	char *larger;

	if (skipped >= part->header.len || skipped > NUMBER_SIZE || names[size - 1]) {
		errno = EPROTO;
		return -1;
	}
	if (listing->size && strcmp(listing->generation, part->text) != 0) {
		listing->size = 0;
		return 0;
	}
	memcpy(listing->generation, part->text, skipped);
	larger = realloc(listing->text, listing->size + size);
	if (!larger)
		return -1;
	listing->text = larger;
	memcpy(larger + listing->size, names, size);
	is_last = size == 1 || !names[size - 2];
	listing->size += size - is_last;
	return is_last;
}

static char **list_in_parts(struct xenstore_link *link, const char *path, unsigned int *count)
{
	struct listing listing = { 0 };
	struct xenstore_reply part;
	char offset[NUMBER_SIZE], **names;
	int result = 0;

	for (int starts = 0; !result && starts < LISTING_TRIES; starts += !listing.size) {
		snprintf(offset, sizeof(offset), "%zu", listing.size);
		result = query_call(link, XS_DIRECTORY_PART, (const char *[]){ path, offset, NULL },
				    &part);
		if (!result)
			result = add_part(&listing, &part);
	}
	if (!result)
		errno = EAGAIN;
	names = result > 0 && listing.text ? split(listing.text, listing.size, count) : NULL;
	free(listing.text);
	return names;
}

char **query_list(struct xenstore_link *link, const char *path, unsigned int *count)
{
	struct xenstore_reply reply;

	if (!query_call(link, XS_DIRECTORY, (const char *[]){ path, NULL }, &reply))
		return split(reply.text, reply.header.len, count);
	return errno == E2BIG ? list_in_parts(link, path, count) : NULL;
}
