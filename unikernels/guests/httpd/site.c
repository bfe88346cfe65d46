// SPDX-License-Identifier: BSD-2-Clause
#include "site.h"

#include <stdlib.h>

#define UTF_8 "; charset=utf-8"

static const struct {
	const char *ending;
	const char *type;
} types[] = {
	{ ".avif", "image/avif" },	    { ".css", "text/css" UTF_8 },
	{ ".csv", "text/csv" UTF_8 },	    { ".gif", "image/gif" },
	{ ".gz", "application/gzip" },	    { ".htm", "text/html" UTF_8 },
	{ ".html", "text/html" UTF_8 },	    { ".ico", "image/vnd.microsoft.icon" },
	{ ".jpeg", "image/jpeg" },	    { ".jpg", "image/jpeg" },
	{ ".js", "text/javascript" UTF_8 }, { ".json", "application/json" },
	{ ".md", "text/markdown" UTF_8 },   { ".mjs", "text/javascript" UTF_8 },
	{ ".mp3", "audio/mpeg" },	    { ".mp4", "video/mp4" },
	{ ".pdf", "application/pdf" },	    { ".png", "image/png" },
	{ ".svg", "image/svg+xml" },	    { ".txt", "text/plain" UTF_8 },
	{ ".wasm", "application/wasm" },    { ".webm", "video/webm" },
	{ ".webp", "image/webp" },	    { ".woff", "font/woff" },
	{ ".woff2", "font/woff2" },	    { ".xml", "application/xml" },
	{ ".zip", "application/zip" },
};

static const char *type_of(const char *path)
{
	const char *ending = strrchr(path, '.');

	for (size_t i = 0; ending && i < ARRAY_SIZE(types); i++)
		if (span_is_any_case(span_of(ending), types[i].ending))
			return types[i].type;
	return "application/octet-stream";
}

static struct page **bucket_of(const struct site *site, const char *path)
{
	uint32_t hash = 0;

	for (; *path; path++)
		hash = hash * 31 + (uint8_t)*path;
	return &site->buckets[hash % site->bucket_count];
}

bool site_init(struct site *site, size_t file_count)
{
	site->bucket_count = 2 * file_count + 1;
	site->buckets = calloc(site->bucket_count, sizeof(struct page *));
	return site->buckets;
}

bool site_add(struct site *site, const char *path, struct span content)
{
	struct page **bucket = bucket_of(site, path);
	size_t path_size = strlen(path) + 1;
	struct page *page = malloc(sizeof(*page) + path_size);

	if (!page)
		return false;
	*page = (struct page){ *bucket, content, type_of(path) };
	memcpy(page->path, path, path_size);
	*bucket = page;
	return true;
}

const struct page *site_find(const struct site *site, const char *path)
{
	const struct page *page = *bucket_of(site, path);

	while (page && strcmp(page->path, path) != 0)
		page = page->next;
	return page;
}
